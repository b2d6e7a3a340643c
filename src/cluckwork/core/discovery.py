"""Finding what a package's modules declare, so that a new module needs no line in a list."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import TypeVar

T = TypeVar("T")

SERVICE_PACKAGES = tuple(
    f"cluckwork.{name}" for name in ("commerce", "production", "costs", "documents", "identity")
)


def modules_of(*packages: str) -> Iterator[ModuleType]:
    """Every module at any depth, in the order of their names."""
    for package in packages:
        for found in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            yield import_module(found.name)


def declared(type_: type[T], *packages: str) -> list[T]:
    """Each value of this type that the modules hold at their top level, once."""
    values = (value for module in modules_of(*packages) for value in vars(module).values())
    return list({id(value): value for value in values if isinstance(value, type_)}.values())
