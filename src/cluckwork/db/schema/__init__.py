"""The tables, a module for each area. Revisions build them, and a test holds the two equal."""

import pkgutil
from importlib import import_module

from cluckwork.db.schema.base import metadata

for _area in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_area.name}")

__all__ = ["metadata"]
