"""Expenses: paid at once, paid later, or still a bill."""
