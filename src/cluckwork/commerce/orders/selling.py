"""Moved to `commerce.sales`."""

from cluckwork.commerce.sales.selling import NewSale, record_sale

__all__ = ["NewSale", "record_sale"]
