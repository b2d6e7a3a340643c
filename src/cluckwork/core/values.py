"""Helpers for the dataclasses that services return."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def extended(value: Any, subclass: Callable[..., T], *more: Any) -> T:
    """The same dataclass value as one of a subclass, given the fields that the subclass adds."""
    return subclass(*[getattr(value, name) for name in value.__dataclass_fields__], *more)
