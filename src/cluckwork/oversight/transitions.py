"""What a caller may do next with a record, found by trying each real move as a dry run."""

from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from cluckwork.core.context import Context
from cluckwork.core.errors import Refusal
from cluckwork.core.inputs import Ref
from cluckwork.core.lifecycle import Move
from cluckwork.core.transaction import transaction
from cluckwork.core.values import Id
from cluckwork.db.database import READ
from cluckwork.oversight.subjects import SUBJECTS, Subject

State = Literal[
    "draft",
    "confirmed",
    "cancelled",
    "submitted",
    "recorded",
    "voided",
    "active",
    "depleted",
    "archived",
    "deleted",
]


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
    subject = SUBJECTS[kind]
    async with transaction(ctx, READ) as tx:
        record = await subject.load(tx, ref)
    moves = subject.lifecycle.moves_from(record.status)
    return Transitions(
        record.id, record.status, [await _tried(ctx, subject, record.id, move) for move in moves]
    )


async def _tried(ctx: Context, subject: Subject, id: UUID, move: Move) -> Transition:
    to: State = move.to  # type: ignore[assignment]
    try:
        ctx.caller.require(move.policy, f"make this {subject.lifecycle.noun} {to}")
        ctx.caller.require_scope(subject.write_scope)
        given = {"reason": "A preview"} if move.needs_reason else {}
        await subject.steps[to].take(ctx.attempting(dry_run=True), id, given)
    except Refusal as refusal:
        return Transition(to, move.needs_reason, False, refusal.code, refusal.message)
    return Transition(to, move.needs_reason, True, None, None)
