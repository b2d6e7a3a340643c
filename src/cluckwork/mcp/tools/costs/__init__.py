"""The tools of supplies, expenses, cash and profit."""
