"""What people do with orders: sell, confirm, correct and void. It joins orders to their money."""
