"""Payments of bills."""
