"""The books as double entries, derived from the records each time. None is stored."""
