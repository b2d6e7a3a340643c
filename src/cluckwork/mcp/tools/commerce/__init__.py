"""The tools for customers, products, orders, payments and reports on money."""

from cluckwork.mcp.tools.commerce import customers, orders, payments, products, receivables

GROUPS = [customers.tools, products.tools, orders.tools, payments.tools, receivables.tools]
