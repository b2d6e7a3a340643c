"""One farm's transaction, as helpers see it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

import asyncpg

from cluckwork.core import audit
from cluckwork.core.access import Policy, Scope
from cluckwork.core.context import Context
from cluckwork.core.disk import refusing_when_full
from cluckwork.core.errors import Conflict, Invalid, NotFound
from cluckwork.core.messages import FieldName, Message, Remedy, msg, sentences
from cluckwork.db.connection import Connection, Row
from cluckwork.db.database import WRITE, Driver, Mode
from cluckwork.db.schema.journal import audit_events

MAX_ODDITIES_SHOWN = 10

_LOCK_CURRENCY = """
    UPDATE farms SET currency_locked = true WHERE id = :farm AND currency = :currency
    RETURNING true
"""


class Tx(Connection):
    """SQL run through it may use `:farm` for the farm's id, and `:today` for its date."""

    def __init__(self, driver: Driver, ctx: Context) -> None:
        self.today = ctx.farm.today()
        super().__init__(driver, farm=ctx.farm.id, today=self.today)
        self.farm = ctx.farm
        self.caller = ctx.caller
        self.dry_run = ctx.attempt.dry_run
        self.site = ctx.db.site
        self.money = ctx.farm.currency.money
        self.money_or_none = ctx.farm.currency.money_or_none
        # The policies, scopes and flocks that this call relied on, which a replay must still have.
        self.grants: set[str] = set()
        self._events: list[dict[str, Any]] = []
        # Added to what each later audit event shows.
        self.audit_notes: dict[str, object] = (
            {"reason": ctx.attempt.reason} if ctx.attempt.reason else {}
        )
        self.holds_unusual = ctx.attempt.holds_unusual
        self.holds_duplicates = ctx.attempt.holds_duplicates
        self.names_by_word = ctx.attempt.names_by_word
        self.oddities: list[Message] = []
        self._earliest_posting: date | None = None
        self._took_money = False

    def may(self, policy: Policy) -> bool:
        if allowed := self.caller.may(policy):
            self.grants.add(policy.name)
        return allowed

    def has_scope(self, scope: Scope) -> bool:
        if held := self.caller.holds(scope):
            self.grants.add(scope.name)
        return held

    def require(self, policy: Policy, doing: Message | None = None) -> None:
        self.caller.require(policy, doing)
        self.grants.add(policy.name)

    def require_flock(self, flock_id: UUID | None, noun: Message) -> None:
        """To a worker with assigned flocks, the records of the others look missing."""
        if not self.caller.sees_flock(flock_id):
            raise NotFound(noun)
        if flock_id:
            self.grants.add(str(flock_id))

    def minor_units(self, amount: Decimal, field: str = "amount") -> int:
        """Convert an amount that is about to be stored."""
        self.stores_money()
        return self.farm.currency.minor_units(amount, field)

    def minor_units_or_none(self, amount: Decimal | None, field: str = "amount") -> int | None:
        return None if amount is None else self.minor_units(amount, field)

    def stores_money(self) -> None:
        """Lock the farm's currency when this transaction commits."""
        self._took_money = True

    def not_in_future(self, day: date | None, field: str) -> date:
        """The given day, or today when there is none."""
        if day and day > self.today:
            raise Invalid(
                "future_date",
                msg(
                    "{field} {day} is in the future. Today at the farm is {today}.",
                    field=FieldName(field),
                    day=day,
                    today=self.today,
                ),
            )
        return day or self.today

    def post_on(self, day: date, remedy: Message | None = None) -> None:
        """Every write that changes the money of a day says so here, where a closed one is refused.

        `remedy` names the dated record that would put things right instead.
        """
        if self.farm.closed_through and day <= self.farm.closed_through:
            raise _period_closed(day, self.farm.closed_through, remedy)
        self._earliest_posting = min(day, self._earliest_posting or day)

    def hold(self, oddity: Message) -> None:
        """Say what is unusual. If the caller wants holds, the write ends in one refusal of all."""
        if self.holds_unusual and oddity not in self.oddities:
            self.oddities.append(oddity)

    def audit(
        self, kind: str, id: UUID, action: str, before: object = None, after: object = None
    ) -> None:
        event = audit.event(self.caller, kind, id, action, before, after)
        if self.audit_notes:
            event["after"] = (event["after"] or {}) | self.audit_notes
        self._events.append(event)

    async def each_by_id(self, sql: str, ids: Sequence[UUID], noun: Message) -> list[Row]:
        """The row that `sql` finds for each of `:ids`, in their order. None may be missing."""
        by_id = {row["id"]: row for row in await self.all(sql, ids=list(ids))}
        if len(by_id) < len(set(ids)):
            raise NotFound(noun)
        return [by_id[id] for id in ids]

    async def advisory_lock(self, topic: str) -> None:
        """Wait for this farm's other transactions on the topic, where there is no row to lock."""
        await self.execute(
            "SELECT pg_advisory_xact_lock(hashtextextended(:topic, 0))",
            topic=f"{self.farm.id} {topic}",
        )

    async def wait_for_postings(self) -> None:
        """Let postings that are committing finish, and keep others back until this commits."""
        await self.execute(f"SELECT pg_advisory_xact_lock({self._posting_lock})")

    @property
    def _posting_lock(self) -> str:
        return f"hashtextextended('{self.farm.id} postings', 0)"

    async def _check_still_open(self, day: date) -> None:
        # The books may have been closed since the caller was identified. The second statement
        # gets a new snapshot after the wait, and both go in one round trip.
        found = await self.driver.execute(
            f"SELECT pg_advisory_xact_lock_shared({self._posting_lock}); "
            f"SELECT FROM farms WHERE id = '{self.farm.id}' AND closed_through >= '{day}'"
        )
        if found != "SELECT 0":
            through = await self.value("SELECT closed_through FROM farms WHERE id = :farm")
            raise _period_closed(day, through or day, None)

    async def flush_audit(self) -> None:
        events, self._events = self._events, []
        await self.insert(audit_events, events)

    async def finish(self) -> None:
        if self.oddities:
            raise _unusual(self.oddities)
        await self.send_gathered()  # Any that a caught refusal left behind.
        await self.flush_audit()
        currency = self.farm.currency.code
        locking = self._took_money and not self.farm.currency_locked
        if locking and not await self.value(_LOCK_CURRENCY, currency=currency):
            raise Conflict(
                "currency_changed", msg("The farm's currency just changed. Check and retry.")
            )
        if self._earliest_posting:
            await self._check_still_open(self._earliest_posting)


def _period_closed(day: date, through: date, remedy: Message | None) -> Conflict:
    return Conflict(
        "period_closed",
        msg(
            "The books are closed through {through}, and this would change {day}. {remedy}",
            through=through,
            day=day,
            remedy=remedy or msg("Date it after that, or ask an owner to reopen the books."),
        ),
        closed_through=through,
    )


def _unusual(oddities: list[Message]) -> Conflict:
    return Conflict(
        "unusual",
        msg("{oddities} Nothing was written.", oddities=sentences(oddities[:MAX_ODDITIES_SHOWN])),
        Remedy(msg("If that is right"), "allow_unusual", control=msg("Yes, that is right")),
    )


class _DryRunOver(Exception):
    pass


@asynccontextmanager
async def transaction(ctx: Context, mode: Mode = WRITE) -> AsyncIterator[Tx]:
    """Commits with its audit events on leaving, or rolls back on an error or a dry run."""
    try:
        with suppress(_DryRunOver), refusing_when_full():
            async with ctx.db.as_farm(ctx.farm.id, mode) as driver:
                tx = Tx(driver, ctx)
                yield tx
                await tx.finish()
                if tx.dry_run:
                    raise _DryRunOver
    except asyncpg.NumericValueOutOfRangeError:
        raise Invalid(
            "amount_too_large", msg("A total would be too large to store. Check the figures.")
        ) from None
    except asyncpg.ForeignKeyViolationError:
        raise Conflict(
            "record_removed",
            msg("A record that this needs was just deleted. Look again and retry."),
        ) from None
