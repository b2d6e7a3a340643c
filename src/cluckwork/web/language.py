"""The language of the page that is being made: the user's own, or else their browser's."""

import re
from contextvars import ContextVar

from starlette.requests import Request

from cluckwork.core.translation import SOURCE_LANGUAGE, best_language

current = ContextVar("language", default=SOURCE_LANGUAGE)

_RANGE = re.compile(r"([A-Za-z-]+)\s*(?:;\s*q=([01](?:\.\d{0,3})?))?")


def of_browser(request: Request) -> str:
    ranges = _RANGE.findall(request.headers.get("accept-language", "")[:200])
    weighted = [(tag, float(weight or 1)) for tag, weight in ranges]
    return best_language(tag for tag, weight in sorted(weighted, key=lambda r: -r[1]) if weight)
