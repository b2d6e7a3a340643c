"""A made-up egg farm, whose books are written through the real services."""
