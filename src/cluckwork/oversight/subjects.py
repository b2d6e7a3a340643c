"""Every kind of record that has a history: who may read it, and the service behind each move."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import UUID

from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import moves as order_moves
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.orders.closing import Sale
from cluckwork.commerce.payments import records as payments
from cluckwork.commerce.payments import voiding
from cluckwork.commerce.payments.posting import Receipt
from cluckwork.commerce.products import products
from cluckwork.core.access import (
    ANY_ROLE,
    ENTRIES_WRITE,
    FARM_MANAGE,
    SALES_ACCESS,
    SALES_FLOW,
    SALES_WRITE,
    Policy,
    Scope,
)
from cluckwork.core.audit import Kind
from cluckwork.core.context import Context
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import Input, Ref, WithReason
from cluckwork.core.lifecycle import DELETED, Lifecycle
from cluckwork.core.register import Register
from cluckwork.core.transaction import Tx
from cluckwork.production import withdrawals
from cluckwork.production.entries import recording
from cluckwork.production.entries import records as entries
from cluckwork.production.flocks import flocks
from cluckwork.production.grades import grades
from cluckwork.production.stock import lots
from cluckwork.production.units import units


@dataclass(frozen=True, slots=True)
class Step:
    """The service that makes one move, and the input that it takes besides the record."""

    service: Callable[..., Awaitable[Any]]
    input: type[Input] | None = None

    async def take(self, ctx: Context, ref: Ref, given: Mapping[str, Any]) -> Any:
        data = [self.input.model_validate(given)] if self.input else []
        return await self.service(ctx, ref, *data)


@dataclass(frozen=True, slots=True)
class Subject:
    lifecycle: Lifecycle
    readers: Policy
    write_scope: Scope
    loader: Callable[[Tx, Any], Awaitable[Any]]
    steps: Mapping[str, Step] = field(default_factory=dict)  # By the state that they lead to.
    moved: Any = None  # What the steps return.
    named: str | None = None  # What finds one besides its id.

    @property
    def kind(self) -> Kind:
        return self.lifecycle.kind

    async def load(self, tx: Tx, ref: Ref) -> Any:
        tx.require(self.readers, f"see a {self.lifecycle.noun}")
        if isinstance(ref, UUID) or self.named:
            return await self.loader(tx, ref)
        raise NotFound(self.lifecycle.noun)


def _registered(register: Register[Any], readers: Policy, write_scope: Scope) -> Subject:
    steps = {move.to: Step(partial(register.move, to=move.to)) for move in register.lifecycle.moves}
    return Subject(
        register.lifecycle, readers, write_scope, register.load, steps, register.view, "name"
    )


_ORDER_STEPS = {
    "confirmed": Step(order_moves.confirm, order_moves.Confirmation),
    "cancelled": Step(order_moves.cancel),
    "voided": Step(order_moves.void, order_moves.Voiding),
    DELETED: Step(order_moves.delete),
}
_ENTRY_STEPS = {
    "submitted": Step(recording.submit),
    "voided": Step(recording.void, WithReason),
    DELETED: Step(recording.delete),
}
_ALL = (
    _registered(customers, SALES_FLOW, SALES_WRITE),
    Subject(
        orders.LIFECYCLE, SALES_FLOW, SALES_WRITE, orders.load, _ORDER_STEPS, Sale, "reference"
    ),
    Subject(
        payments.LIFECYCLE,
        SALES_ACCESS,
        SALES_WRITE,
        payments.load,
        {"voided": Step(voiding.void, WithReason)},
        Receipt,
    ),
    _registered(products, ANY_ROLE, FARM_MANAGE),
    _registered(grades, ANY_ROLE, FARM_MANAGE),
    _registered(units, ANY_ROLE, FARM_MANAGE),
    _registered(flocks, ANY_ROLE, FARM_MANAGE),
    Subject(
        entries.LIFECYCLE, ANY_ROLE, ENTRIES_WRITE, entries.load, _ENTRY_STEPS, entries.DailyEntry
    ),
    Subject(
        withdrawals.LIFECYCLE,
        ANY_ROLE,
        ENTRIES_WRITE,
        withdrawals.load,
        {"voided": Step(withdrawals.void, WithReason)},
        withdrawals.Withdrawal,
    ),
    Subject(Lifecycle("egg_lot"), ANY_ROLE, FARM_MANAGE, lots.load),
)
SUBJECTS: dict[str, Subject] = {subject.kind: subject for subject in _ALL}
