"""The tools for customers, products, orders, payments and reports on money."""
