"""Suppliers, expenses, profit, money accounts and the bank."""
