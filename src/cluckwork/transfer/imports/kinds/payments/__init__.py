"""Payments, credit notes and refunds."""
