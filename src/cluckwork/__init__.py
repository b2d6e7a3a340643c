"""A sales and production book for egg farms."""
