"""The routes for customers, products, orders, payments and reports on money."""

from cluckwork.api.commerce import customers, orders, payments, products, receivables

# `/customers/balances` must come before `/customers/{id}`.
ROUTERS = [receivables.router, customers.router, products.router, orders.router, payments.router]
