"""Reading stored JSON as today's types, whatever fields they have gained since it was written."""

import dataclasses
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter
from typing_extensions import is_typeddict

_Variables = Mapping[Any, Any]


@dataclasses.dataclass(frozen=True)
class Formerly:
    """Marks a new field with how to get its JSON from a stored record that lacks it.

    subtotal: Annotated[Money, Formerly(lambda order: order["total"])]

    A field with a default, an optional one, a list and a flag need no mark.
    """

    derive: Callable[[dict[str, Any]], Any]


def revive(type_: Any, stored: Any) -> Any:
    return _adapter(type_).validate_python(_completed(type_, stored, {}))


@cache
def _adapter(type_: Any) -> TypeAdapter[Any]:
    return TypeAdapter(type_)


def _completed(hint: Any, stored: Any, variables: _Variables) -> Any:
    hint = variables.get(hint, hint) if isinstance(hint, TypeVar) else hint
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _completed(arguments[0], stored, variables)
    if origin in (Union, UnionType):
        options = [each for each in arguments if each is not NoneType]
        return _completed(options[0], stored, variables) if len(options) == 1 else stored
    if origin is list and isinstance(stored, list):
        return [_completed(arguments[0], each, variables) for each in stored]
    cls = origin or hint
    if isinstance(stored, dict) and (dataclasses.is_dataclass(cls) or is_typeddict(cls)):
        given = [variables.get(each, each) for each in arguments]
        named = dict(zip(getattr(cls, "__parameters__", ()), given, strict=False))
        return _record(cls, stored, named)
    return stored


def _record(cls: Any, stored: dict[str, Any], variables: _Variables) -> dict[str, Any]:
    record = {}
    for name, (hint, required) in _fields(cls).items():
        marks = [each for each in get_args(hint)[1:] if isinstance(each, Formerly)]
        if name in stored:
            record[name] = _completed(hint, stored[name], variables)
        elif marks and not is_typeddict(cls):
            record[name] = marks[0].derive(stored)
        elif required:
            record[name] = [] if get_origin(hint) is list else False if hint is bool else None
    return record


@cache
def _fields(cls: Any) -> dict[str, tuple[Any, bool]]:
    hints = get_type_hints(cls, include_extras=True)
    if is_typeddict(cls):
        return {name: (hint, False) for name, hint in hints.items()}
    return {
        each.name: (hints[each.name], each.default is each.default_factory)
        for each in dataclasses.fields(cls)
    }
