"""The page of connected apps."""

from cluckwork.web.routing import page_router

router = page_router()
