"""Moved to `commerce.sales`."""

from cluckwork.commerce.sales.confirming import PaidNow

__all__ = ["PaidNow"]
