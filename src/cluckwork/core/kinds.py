"""A kind of record, declared once beside its services.

History, labels, allowed transitions, move routes and pages, links and exports are all made from
these declarations, and know no kind by name.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from sqlalchemy import Table

from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, FARM_READ, Policy, Scope
from cluckwork.core.context import Context
from cluckwork.core.data_sets import DataSet
from cluckwork.core.errors import Conflict, NotFound
from cluckwork.core.inputs import Input, Ref
from cluckwork.core.messages import Choice, Message, any_of, msg
from cluckwork.core.transaction import Tx

# Not a stored status: the move that removes a draft or a record that was never used.
DELETED = "deleted"


@dataclass(frozen=True, slots=True)
class Move:
    """`service` takes the record's id, and then an `input` if there is one."""

    source: str
    to: str
    policy: Policy
    verb: str  # In routes and on buttons.
    about: Message  # What it does, for the person who is about to do it.
    service: Callable[..., Awaitable[Any]] | None = None  # Named records fill this in.
    input: type[Input] | None = None

    @property
    def needs_reason(self) -> bool:
        reason = self.input.model_fields.get("reason") if self.input else None
        return reason is not None and reason.is_required()

    async def make(self, ctx: Context, ref: Ref, given: Mapping[str, Any] | Input) -> Any:
        assert self.service
        data = [self.input.model_validate(given)] if self.input else []
        return await self.service(ctx, ref, *data)


@dataclass(frozen=True, kw_only=True, eq=False)
class RecordKind:
    """One with no `load`, such as a token, appears only in the audit trail."""

    name: str
    noun: Message
    table: Table | None = None
    label: str | None = None  # SQL for what the audit trail calls a row `r` of the table.
    view: type | None = None
    load: Callable[[Tx, Any], Awaitable[Any]] | None = None
    title: Callable[[Any], Message | str] = lambda record: record.name
    found_by: str | None = None  # What finds one besides its id.
    readers: Policy = ADMIN_ONLY
    read_scope: Scope = FARM_READ
    write_scope: Scope = FARM_MANAGE
    moves: Sequence[Move] = ()
    moved: type | None = None  # What the moves return, if that is not the view.
    facts: str = ""  # The view's fields whose old and new values a history shows.
    exports: Sequence[DataSet] = ()
    api_path: str = ""
    page_path: str = ""

    @property
    def targets(self) -> dict[str, Move]:
        """A move for each state that can be reached."""
        return {move.to: move for move in self.moves}

    def moves_from(self, status: str | None) -> list[Move]:
        return [move for move in self.moves if move.source == status]

    async def read(self, tx: Tx, ref: Ref) -> Any:
        """One record, if the caller may see it."""
        assert self.load
        tx.require(self.readers, msg("see this {noun}", noun=self.noun))
        if self.read_scope is not FARM_READ:  # Any caller who can write sees the ordinary kinds.
            tx.caller.require_scope(self.read_scope)
        if isinstance(ref, UUID) or self.found_by:
            return await self.load(tx, ref)
        raise NotFound(self.noun)

    def doing(self, to: str) -> Message:
        return msg("make this {noun} {state}", noun=self.noun, state=Choice(to))

    def check_move(self, tx: Tx, status: str, to: str) -> None:
        moves = self.moves_from(status)
        for move in moves:
            if move.to == to:
                tx.require(move.policy, self.doing(to))
                return
        options = any_of(Choice(move.to) for move in moves)
        raise Conflict(
            "invalid_transition",
            msg(
                "This {noun} is {status} and cannot become {state}. {options}",
                noun=self.noun,
                status=Choice(status),
                state=Choice(to),
                options=msg("It can become {states}.", states=options)
                if moves
                else msg("That state is final."),
            ),
        )


def voiding(
    source: str, policy: Policy, service: Callable[..., Awaitable[Any]], input: type[Input]
) -> Move:
    about = msg(
        "The books will read as if it had never happened. It stays listed, with your reason, "
        "and this cannot be undone."
    )
    return Move(source, "voided", policy, "void", about, service, input)


def deleting(
    source: str, policy: Policy, service: Callable[..., Awaitable[Any]] | None = None
) -> Move:
    return Move(source, DELETED, policy, "delete", msg("It will be removed for good."), service)


def name_in(table: str, id_column: str) -> str:
    """SQL for a `label`: the name of the record that the row refers to."""
    return f"(SELECT name FROM {table} WHERE farm_id = :farm AND id = r.{id_column})"


def check_version(current: int, given: int | None) -> None:
    if given is not None and given != current:
        raise Conflict(
            "stale_version",
            msg(
                "The record has changed and is now at version {version}. "
                "Read it again, then retry.",
                version=current,
            ),
        )
