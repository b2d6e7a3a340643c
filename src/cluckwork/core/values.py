"""Helpers for the dataclasses that services return."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar
from uuid import UUID

from pydantic import GetPydanticSchema, WithJsonSchema
from pydantic_core import core_schema

from cluckwork.db.connection import Row

T = TypeVar("T")

# An id in a reply. Pydantic takes a slow path for asyncpg's subclass of UUID, which `str` avoids.
Id = Annotated[
    UUID,
    GetPydanticSchema(
        lambda *_: core_schema.uuid_schema(serialization=core_schema.to_string_ser_schema())
    ),
    WithJsonSchema({"type": "string", "format": "uuid"}),
]


def from_row(cls: type[T], row: Row) -> T:
    """A dataclass whose fields are the row's columns of the same names."""
    return cls(*[row[name] for name in cls.__dataclass_fields__])  # type: ignore[attr-defined]


def extended(value: Any, subclass: Callable[..., T], *more: Any, **named: Any) -> T:
    """The same dataclass value as one of a subclass, given the fields that the subclass adds."""
    held = {name: getattr(value, name) for name in value.__dataclass_fields__}
    added = [name for name in subclass.__dataclass_fields__ if name not in held]  # type: ignore[attr-defined]
    return subclass(**held, **dict(zip(added, more, strict=False)), **named)
