"""An assistant that makes calls which were written down beforehand."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from evals.endpoint import Reply
from evals.request import Call, Request
from evals.scoring import Conversation, Unfinished

_EARLIER_REPLY = re.compile(r"\$(\d+)((?:\.\w*[a-z]\w*)(?:\.\w+)*)")


async def scripted(request: Request, talk: Conversation) -> str:
    """With no model to word an answer, the replies stand for it."""
    for call in request.calls:
        await talk.call(*talk.endpoint.completed(call.tool, _filled(call.arguments, talk.replies)))
    return "\n".join(reply.text for reply in talk.replies)


def _filled(value: Any, replies: list[Reply]) -> Any:
    """Text such as `$1.items.0.id` is replaced by that part of the first reply."""
    if isinstance(value, dict):
        return {name: _filled(each, replies) for name, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, replies) for each in value]
    if not (isinstance(value, str) and (found := _EARLIER_REPLY.fullmatch(value))):
        return value
    try:
        part = replies[int(found[1]) - 1].data
        for step in found[2].split(".")[1:]:
            part = part[int(step) if isinstance(part, list) else step]
    except (LookupError, TypeError, ValueError):
        raise Unfinished(f"no earlier reply has {value}.") from None
    return part


def mistaken(requests: list[Request]) -> list[Request]:
    return [each.model_copy(update={"calls": each.wrong}) for each in requests if each.wrong]


def chosen_in(file: Path, requests: list[Request]) -> list[Request]:
    """A key that is no request's id or text is a fresh request, shown for a person to judge."""
    known = {key: each for each in requests for key in (each.id, each.text)}
    chosen = TypeAdapter(dict[str, list[Call]]).validate_python(json.loads(file.read_bytes()))
    return [
        known.get(key, Request(id=key, text=key, scored=False)).model_copy(update={"calls": calls})
        for key, calls in chosen.items()
    ]
