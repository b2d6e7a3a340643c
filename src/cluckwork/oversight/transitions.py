"""What a caller may do next with a record, found by trying each real move as a dry run."""

from dataclasses import dataclass
from uuid import UUID

from cluckwork.core.context import Context
from cluckwork.core.errors import Refusal
from cluckwork.core.inputs import Ref
from cluckwork.core.kinds import Move, RecordKind
from cluckwork.core.transaction import transaction
from cluckwork.core.values import Id
from cluckwork.db.database import READ
from cluckwork.oversight.kinds import KINDS, State


@dataclass(slots=True)
class Transition:
    to: State
    needs_reason: bool
    allowed: bool
    blocked_by: str | None  # The code of the refusal that the move would meet now.
    message: str | None


@dataclass(slots=True)
class Transitions:
    id: Id
    status: State
    transitions: list[Transition]


async def allowed(ctx: Context, kind: str, ref: Ref) -> Transitions:
    async with transaction(ctx, READ) as tx:
        record = await KINDS[kind].read(tx, ref)
    transitions = []
    for move in KINDS[kind].moves_from(record.status):
        refusal = await obstacle(ctx, KINDS[kind], record.id, move)
        transitions.append(
            Transition(
                to=move.to,
                needs_reason=move.needs_reason,
                allowed=refusal is None,
                blocked_by=refusal.code if refusal else None,
                message=refusal.message if refusal else None,
            )
        )
    return Transitions(record.id, record.status, transitions)


async def obstacle(ctx: Context, kind: RecordKind, id: UUID, move: Move) -> Refusal | None:
    try:
        ctx.caller.require(move.policy, kind.doing(move.to))
        ctx.caller.require_scope(kind.write_scope)
        given = {"reason": "A preview"} if move.needs_reason else {}
        await move.make(ctx.attempting(dry_run=True), id, given)
    except Refusal as refusal:
        return refusal
    return None
