"""What the factories build with."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import create_model

from cluckwork.core.inputs import AnyCase, Input
from cluckwork.mcp.registry import Handler

M = TypeVar("M", bound=Input)
Service = Callable[..., Awaitable[Any]]


def named(run: Handler, name: str, description: str, arguments: Any, result: Any) -> Handler:
    """Give a handler what `Tools` reads from a function that was written by hand."""
    run.__name__, run.__doc__ = name, description
    run.__annotations__ = {"args": arguments, "return": result}
    return run


def model_with(name: str, base: type[M], fields: Mapping[str, Any]) -> type[M]:
    return create_model(name, __base__=base, **fields)


def choice(values: Sequence[str]) -> Any:
    return Annotated[Literal[tuple(values)], AnyCase]


def spelled(values: Sequence[str]) -> str:
    *others, last = [f"`{value}`" for value in values]
    return f"{', '.join(others)} or {last}" if others else last
