"""What of a service's value a model may see: its figures, and the text that `shown` lists."""

import dataclasses
from datetime import date, datetime
from decimal import Decimal
from functools import cache, reduce
from operator import or_
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints
from uuid import UUID

from typing_extensions import TypedDict, is_typeddict

from cluckwork.core.discovery import modules_of


def _gathered(name: str) -> dict[type, str]:
    table: dict[type, str] = {}
    for area in modules_of("cluckwork.mcp.shown"):
        for cls, fields in getattr(area, name, {}).items():
            table[cls] = f"{table.get(cls, '')} {fields}"
    return table


SHOWN_TEXT = _gathered("SHOWN_TEXT")
_LEFT_OUT = _gathered("LEFT_OUT")
_PLAIN = (str, int, float, bool, NoneType, Decimal, date, datetime, UUID)


@cache
def reply_type(value_type: Any) -> Any:
    """The type with only the fields that a model may see.

    Pydantic serialises the fields that a type declares, so values need no copying into it.
    """
    origin, arguments = get_origin(value_type), get_args(value_type)
    if dataclasses.is_dataclass(origin or value_type) or is_typeddict(value_type):
        return _record(value_type)
    if origin is Annotated:
        return Annotated[reply_type(arguments[0]), *arguments[1:]]
    if origin is list:
        return list[reply_type(arguments[0])]  # type: ignore[misc]
    if origin in (Union, UnionType):
        options = [each for each in arguments if each is not NoneType]
        # Pydantic picks a union's member by class, and would fall back to showing everything.
        if len(options) > 1 and any(reply_type(each) != each for each in options):
            raise TypeError(f"Every field of a member of {value_type} must be shown.")
        return reduce(or_, map(reply_type, arguments))
    if origin is not Literal and value_type not in _PLAIN:
        raise TypeError(f"A reply cannot hold {value_type}, whose contents cannot be reviewed.")
    return value_type


def _record(value_type: Any) -> Any:
    cls = get_origin(value_type) or value_type
    shown, left_out = _listed(SHOWN_TEXT, cls), _listed(_LEFT_OUT, cls)
    hints = get_type_hints(cls, include_extras=True)
    own = {name: _filled(hint, value_type) for name, hint in hints.items()}
    fields = {
        name: reply_type(hint)
        for name, hint in own.items()
        if name not in left_out and (name in shown or not _is_text(hint))
    }
    if fields == own:
        return value_type
    if is_typeddict(cls):
        return TypedDict(cls.__name__, fields, total=False)  # type: ignore[operator]
    return dataclasses.make_dataclass(cls.__name__, fields.items(), slots=True)


def _listed(table: dict[type, str], cls: type) -> set[str]:
    return {name for base in cls.__mro__ for name in table.get(base, "").split()}


def _is_text(hint: Any) -> bool:
    wrappers = (list, Union, UnionType, Annotated)
    return hint is str or (get_origin(hint) in wrappers and any(map(_is_text, get_args(hint))))


def _filled(hint: Any, owner: Any) -> Any:
    """The hint with its type variable filled in from `Page[X]`, or from a base like it."""
    if not (isinstance(hint, TypeVar) or getattr(hint, "__parameters__", None)):
        return hint
    (argument,) = get_args(owner) or get_args(owner.__orig_bases__[0])
    return argument if isinstance(hint, TypeVar) else hint[argument]
