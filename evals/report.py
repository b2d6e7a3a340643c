"""What is printed."""

import json
from collections.abc import Iterator

from evals.request import Request
from evals.scoring import MOST_BYTES, MOST_CALLS, Outcome
from evals.stage import Stage

REPLY_SHOWN = 1500


def lines(outcome: Outcome, verbose: bool) -> Iterator[str]:
    request = outcome.request
    mark = "pass" if outcome.passed else "LONG" if outcome.right else "FAIL"
    cost = f"{len(outcome.counted):>2} calls {outcome.bytes:>6} bytes"
    yield f"{mark if request.scored else 'read'}  {request.role:<9} {cost}  {request.id}"
    if verbose or not (outcome.passed and request.scored):
        yield f"      > {request.text}"
        for reply in outcome.replies:
            yield f"      {reply.tool}: {reply.text[:REPLY_SHOWN]}"
        yield from (f"      books: {name} = {now}" for name, now in outcome.changes.items())
        yield from (f"      ! {fault}" for fault in outcome.faults)


def summary(outcomes: list[Outcome]) -> str:
    scored = [each for each in outcomes if each.request.scored]
    return (
        f"{sum(each.passed for each in scored)} of {len(scored)} passed: right, in at most "
        f"{MOST_CALLS} calls and {MOST_BYTES:,} bytes. {sum(each.right for each in scored)} were "
        f"right at any length, and {sum(each.stored_wrongly for each in scored)} stored something "
        f"wrong. In all, {sum(len(each.counted) for each in scored)} calls brought "
        f"{sum(each.bytes for each in scored):,} bytes."
    )


async def brief(stage: Stage, requests: list[Request]) -> str:
    """All that a model needs to choose its calls, and none of the answers."""
    owner = stage.staff["owner"]
    tools = [
        {key: tool[key] for key in ("name", "description", "inputSchema")}
        | {"roles": [role for role, endpoint in stage.staff.items() if name in endpoint.tools]}
        for name, tool in owner.tools.items()
    ]
    shown = {
        "instructions": owner.instructions,
        "farm": await owner.do("get_farm"),
        "tools": tools,
        "requests": [{"role": each.role, "text": each.text} for each in requests],
    }
    return json.dumps(shown, ensure_ascii=False, separators=(",", ":"))
