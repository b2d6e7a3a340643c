"""Invoices as history: confirmed orders that draw no stock and need no reasons."""
