"""The tools for grades, units, flocks, daily entries and stock."""
