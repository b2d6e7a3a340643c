"""Request bodies, within stated limits and with every number exact."""

import json
from collections.abc import AsyncIterator
from decimal import Decimal
from typing import Any

from starlette.requests import Request

from cluckwork.core.errors import Invalid, TooLarge
from cluckwork.core.messages import msg

MAX_BODY_BYTES = 1024 * 1024
MAX_NESTING = 32

_EXACT = json.JSONDecoder(parse_float=Decimal)


class BoundedRequest(Request):
    """Refuses a body past `max_bytes` however it is read: whole, as JSON or as a form."""

    max_bytes = MAX_BODY_BYTES

    async def stream(self) -> AsyncIterator[bytes]:  # type: ignore[override]
        declared = self.headers.get("content-length", "")
        size = 0
        self._check(int(declared) if declared.isdecimal() else 0)
        async for chunk in super().stream():
            size += len(chunk)
            self._check(size)
            yield chunk

    async def json(self) -> Any:
        if not hasattr(self, "_json"):
            self._json = parse_json(await self.body())
        return self._json

    def _check(self, size: int) -> None:
        if size > self.max_bytes:
            raise TooLarge(
                "body_too_large",
                msg(
                    "The request is over {most} bytes. Send less at once.",
                    most=f"{self.max_bytes:,}",
                ),
            )


def parse_json(text: bytes | str) -> Any:
    """Fractions become Decimals, since a float would round an amount before we saw it."""
    try:
        text = text if isinstance(text, str) else text.decode("utf-8-sig")
        value = _EXACT.decode(text)
    except RecursionError:
        raise _too_deep() from None
    except (ValueError, ArithmeticError) as error:
        cause = f": {error}" if isinstance(error, json.JSONDecodeError) else ""
        raise Invalid("invalid_json", msg("This is not valid JSON{cause}.", cause=cause)) from None
    if text.count("{") + text.count("[") <= MAX_NESTING:
        return value
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [each for each in level if isinstance(each, (dict, list))]
        if not containers:
            return value
        level = [
            child
            for each in containers
            for child in (each.values() if isinstance(each, dict) else each)
        ]
    raise _too_deep()


def _too_deep() -> Invalid:
    return Invalid(
        "too_deep", msg("The JSON is nested more than {most} levels deep.", most=MAX_NESTING)
    )
