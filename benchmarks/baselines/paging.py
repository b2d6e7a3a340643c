"""Keyset pages, so that the baselines too read no more than a page."""

import base64
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json


def position(cursor: str, key: TypeAdapter[Any]) -> tuple[Any, ...]:
    return key.validate_json(base64.urlsafe_b64decode(cursor))


def page_fields(
    rows: Sequence[Any], limit: int, show: Callable[[Any], Any], key: Callable[[Any], Any]
) -> dict[str, Any]:
    complete = len(rows) <= limit
    cursor = None if complete else base64.urlsafe_b64encode(to_json(key(rows[limit - 1]))).decode()
    items = [show(row) for row in rows[:limit]]
    return {"items": items, "complete": complete, "next_cursor": cursor}
