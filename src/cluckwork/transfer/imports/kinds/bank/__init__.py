"""Statements of a bank or a mobile wallet."""
