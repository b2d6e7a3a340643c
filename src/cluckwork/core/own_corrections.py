"""Staff mending their own fresh slips, where the farm allows it. Owners see each such change."""

from datetime import timedelta
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Forbidden
from cluckwork.core.messages import Message, msg
from cluckwork.core.transaction import Tx

FRESH_MINUTES = 30
MARK = "own_correction"

_AUTHORS = """
    SELECT user_id, id FROM audit_events
    WHERE farm_id = :farm AND record_id = :id AND action = ANY(:actions) ORDER BY id DESC
"""


async def require_admin_or_author(
    tx: Tx,
    record_id: UUID,
    doing: Message,
    *,
    actions: tuple[str, ...] = ("created",),
    fresh: bool | None = None,
) -> None:
    """Pass an owner or manager, or the one person who did all of `actions` to the record.

    It must be `fresh`, which by default means that they did so in the last half hour.
    """
    if tx.may(ADMIN_ONLY):
        return
    if not tx.farm.own_corrections:
        tx.require(ADMIN_ONLY, doing)
    events = await tx.all(_AUTHORS, id=record_id, actions=actions)
    if fresh is None:
        since = clock.first_id_at(clock.now() - timedelta(minutes=FRESH_MINUTES))
        fresh = bool(events) and events[0]["id"] >= since
    if not fresh or {event["user_id"] for event in events} != {tx.caller.user_id}:
        raise Forbidden(
            "forbidden",
            msg(
                "You may {doing} only if you recorded it yourself a short while ago. "
                "Ask an owner or manager.",
                doing=doing,
            ),
        )
    tx.audit_notes[MARK] = True
