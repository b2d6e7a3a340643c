"""Expenses: paid at once, or bills that payments settle."""
