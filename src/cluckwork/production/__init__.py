"""Grades, units, flocks, daily entries and the stock that they become."""
