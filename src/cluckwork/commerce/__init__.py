"""Customers, products, orders, payments and what is owed."""
