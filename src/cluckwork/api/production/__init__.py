"""The routes for grades, units, flocks, daily entries and stock."""
