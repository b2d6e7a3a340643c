"""Numbers as people type them become numbers as the services read them, by each field's type."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel

from cluckwork.core.context import Farm
from cluckwork.core.messages import Message, msg
from cluckwork.web import formats


class Typed(str):
    """Text from a form, and so in the farm's locale. Other text is left as it is."""


class Unreadable(str):
    """Stands in for a mistyped number, so that validation fails at that very field."""

    problem: Message


def for_model(farm: Farm, model: type[BaseModel], values: dict[str, Any]) -> dict[str, Any]:
    types = _field_types(model)
    return {name: _convert(farm, types.get(name, ()), value) for name, value in values.items()}


def _convert(farm: Farm, types: tuple[Any, ...], value: Any) -> Any:
    match value:
        case Typed() if value and Decimal in types:
            return _decimal(farm, value)
        case Typed() if value and int in types and str not in types:
            return _whole(farm, value)
        case Typed():
            return str.__str__(value)
        case list():
            return [_convert(farm, types, each) for each in value]
        case dict():
            models = [t for t in types if isinstance(t, type) and issubclass(t, BaseModel)]
            if models:
                return for_model(farm, models[0], value)
            return {key: _convert(farm, types, each) for key, each in value.items()}
    return value


def _whole(farm: Farm, text: str) -> str:
    group = f"[ {re.escape(formats.group_mark(farm))}]"
    if re.fullmatch(rf"[-+]?(\d+|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}})", text, re.A):
        return re.sub(group, "", text)
    return _unreadable(msg("must be a whole number, such as {example}", example=1200))


def _decimal(farm: Farm, text: str) -> str:
    # No thousands separators: where someone misjudges the locale, "1.500" is out by a thousand.
    mark = formats.decimal_mark(farm)
    if found := re.fullmatch(rf"(-?)(?=.*\d)(\d*)(?:{re.escape(mark)}(\d*))?", text, re.A):
        sign, whole, fraction = found.groups()
        return f"{sign}{whole or 0}.{fraction}" if fraction else f"{sign}{whole}"
    return _unreadable(
        msg(
            "must be a number such as {example}, with no symbol or thousands separator",
            example=f"1500{mark}50",
        )
    )


def _unreadable(problem: Message) -> Unreadable:
    text = Unreadable("?")
    text.problem = problem
    return text


@cache
def _field_types(model: type[BaseModel]) -> dict[str, tuple[Any, ...]]:
    return {name: tuple(_leaves(field.annotation)) for name, field in model.model_fields.items()}


def _leaves(annotation: Any) -> Iterator[Any]:
    """The plain types inside unions, lists and `Annotated`. A mapping gives its values'."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is None:
        yield annotation
    for each in arguments[:1] if origin is Annotated else arguments[origin is dict :]:
        yield from _leaves(each)
