"""Invoices, statements and the other papers that a farm sends."""
