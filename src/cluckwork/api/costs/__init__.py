"""The routes of supplies, expenses, cash and profit."""
