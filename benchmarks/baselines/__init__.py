"""The usual stack, written as a good engineer would by default, on Cluckwork's own tables."""
