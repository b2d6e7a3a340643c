"""Putting a held write to the person, where the client can, so that the model does not decide.

The client shows the question, then repeats the call with the answer and our state. The state only
ties that answer to this caller, these arguments and these holds. It needs no secret, and so works
on any worker: whoever could forge it could as well send `allow_unusual`.
"""

import hashlib
import json
from collections.abc import Awaitable, Callable
from typing import Any

import mcp_types
from mcp.shared.exceptions import MCPError

from cluckwork.core.context import Context
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import msg
from cluckwork.mcp.results import Result
from cluckwork.web.wording import worded

QUESTION = "confirm"
_ALLOWED_BY = {"unusual": "allow_unusual", "possible_duplicate": "allow_duplicate"}

Arguments = dict[str, Any]


def can_ask(capabilities: dict[str, Any] | None) -> bool:
    modes = (capabilities or {}).get("elicitation")
    return isinstance(modes, dict) and (not modes or "form" in modes)  # None named means forms.


async def call(
    ctx: Context,
    params: mcp_types.CallToolRequestParams,
    arguments: Arguments,
    run: Callable[[Arguments], Awaitable[Result]],
) -> Result | mcp_types.InputRequiredResult:
    """One write can be held twice, so the state lists what was confirmed, then what was asked."""
    allowed, may_ask = [], str(arguments.get("dry_run")).lower() != "true"
    if params.request_state is not None:
        *allowed, asked = _read_state(ctx, params, arguments)
        match getattr((params.input_responses or {}).get(QUESTION), "action", None):
            case "accept":
                allowed.append(asked)
            case "decline":
                return Result.refused(_declined())
            case "cancel":  # Nobody chose, as in a client that runs unattended.
                may_ask = False
    result = await run(arguments | dict.fromkeys(allowed, True))
    if not (may_ask and result.refusal and result.refusal.code in _ALLOWED_BY):
        return result
    question = mcp_types.ElicitRequestFormParams(
        message=worded(ctx.farm, msg("{reason} Record it anyway?", reason=result.refusal.text)),
        requested_schema={"type": "object", "properties": {}},
    )
    flags = [*allowed, _ALLOWED_BY[result.refusal.code]]
    return mcp_types.InputRequiredResult(
        input_requests={QUESTION: mcp_types.ElicitRequest(params=question)},
        request_state=_state(ctx, params.name, arguments, flags),
    )


def _state(ctx: Context, tool: str, arguments: Arguments, flags: list[str]) -> str:
    call = json.dumps([ctx.caller.user_id, tool, arguments, flags], sort_keys=True, default=str)
    return ".".join([hashlib.sha256(call.encode()).hexdigest(), *flags])


def _read_state(
    ctx: Context, params: mcp_types.CallToolRequestParams, arguments: Arguments
) -> list[str]:
    flags = (params.request_state or "").split(".")[1:]
    known = flags and set(flags) <= set(_ALLOWED_BY.values())
    if not known or params.request_state != _state(ctx, params.name, arguments, flags):
        raise MCPError(
            mcp_types.INVALID_PARAMS, "This requestState belongs to another call. Start again."
        )
    return flags


def _declined() -> Conflict:
    return Conflict(
        "declined",
        msg(
            "This looked like a slip. The user was asked and said no, so nothing was written. "
            "Ask them what is right, and do not repeat the call as it is."
        ),
    )
