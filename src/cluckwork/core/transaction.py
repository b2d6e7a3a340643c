"""One farm's transaction, as helpers see it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

import asyncpg

from cluckwork.core import audit
from cluckwork.core.access import Policy
from cluckwork.core.context import Context
from cluckwork.core.errors import Conflict, Invalid, NotFound
from cluckwork.db.connection import Connection
from cluckwork.db.database import WRITE, Driver, Mode
from cluckwork.db.schema.journal import audit_events

_LOCK_CURRENCY = """
    UPDATE farms SET currency_locked = true WHERE id = :farm AND currency = :currency
    RETURNING true
"""


class Tx(Connection):
    """SQL run through it may use `:farm` for the farm's id."""

    def __init__(self, driver: Driver, ctx: Context) -> None:
        super().__init__(driver, farm=ctx.farm.id)
        self.farm = ctx.farm
        self.caller = ctx.caller
        self.dry_run = ctx.attempt.dry_run
        self.today = ctx.farm.today()
        self.money = ctx.farm.currency.money
        self.money_or_none = ctx.farm.currency.money_or_none
        # The policies and flocks that this call relied on, which a replay must still have.
        self.grants: set[str] = set()
        self._events: list[dict[str, Any]] = []
        self._reason = ctx.attempt.reason
        self._took_money = False

    def may(self, policy: Policy) -> bool:
        if allowed := self.caller.may(policy):
            self.grants.add(policy.name)
        return allowed

    def require(self, policy: Policy, doing: str = "do this") -> None:
        self.caller.require(policy, doing)
        self.grants.add(policy.name)

    def require_flock(self, flock_id: UUID | None, noun: str) -> None:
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
                "future_date", f"{field} {day} is in the future. Today at the farm is {self.today}."
            )
        return day or self.today

    def audit(
        self, kind: audit.Kind, id: UUID, action: str, before: object = None, after: object = None
    ) -> None:
        event = audit.event(self.caller, kind, id, action, before, after)
        if self._reason:
            event["after"] = (event["after"] or {}) | {"reason": self._reason}
        self._events.append(event)

    async def take_turns(self, topic: str) -> None:
        """Wait for this farm's other transactions on the topic, where there is no row to lock."""
        await self.execute(
            "SELECT pg_advisory_xact_lock(hashtextextended(:topic, 0))",
            topic=f"{self.farm.id} {topic}",
        )

    async def flush_audit(self) -> None:
        events, self._events = self._events, []
        await self.insert(audit_events, events)

    async def finish(self) -> None:
        await self.flush_audit()
        currency = self.farm.currency.code
        locking = self._took_money and not self.farm.currency_locked
        if locking and not await self.value(_LOCK_CURRENCY, currency=currency):
            raise Conflict("currency_changed", "The farm's currency just changed. Check and retry.")


class _DryRunOver(Exception):
    pass


@asynccontextmanager
async def transaction(ctx: Context, mode: Mode = WRITE) -> AsyncIterator[Tx]:
    """Commits with its audit events on leaving, or rolls back on an error or a dry run."""
    try:
        with suppress(_DryRunOver):
            async with ctx.db.as_farm(ctx.farm.id, mode) as driver:
                tx = Tx(driver, ctx)
                yield tx
                await tx.finish()
                if tx.dry_run:
                    raise _DryRunOver
    except asyncpg.NumericValueOutOfRangeError:
        raise Invalid(
            "amount_too_large", "A total would be too large to store. Check the figures."
        ) from None
    except asyncpg.ForeignKeyViolationError:
        raise Conflict(
            "record_removed", "A record that this needs was just deleted. Look again and retry."
        ) from None
