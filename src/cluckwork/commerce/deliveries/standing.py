"""Adding and changing standing orders."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Any
from uuid import UUID

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.customers import customers
from cluckwork.commerce.deliveries import moves, records, standing_lines
from cluckwork.commerce.deliveries.records import ScheduledOrder
from cluckwork.commerce.deliveries.recurrence import WEEKDAYS, Recurrence, Weekday
from cluckwork.commerce.orders.lines import NewLines
from cluckwork.core import clock
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Day, Input, Partial, Ref, Text, Version, Whole
from cluckwork.core.kinds import check_version
from cluckwork.core.messages import FieldName, Message, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.deliveries import standing_orders
from cluckwork.production.dates import check_order

MAX_BATCH = 100
MAX_STANDING_ORDERS = 2000
MAX_EVERY_WEEKS = 52
MAX_SKIPPED = 100

_OF_CUSTOMER = """
    SELECT id FROM standing_orders WHERE farm_id = :farm AND customer_id = :customer
      AND (date_to IS NULL OR date_to >= :today) LIMIT 2
"""
_COUNT = "SELECT count(*) FROM standing_orders WHERE farm_id = :farm"

Weekdays = Annotated[list[Weekday], Field(min_length=1, max_length=7)]
Days = Annotated[list[Day], Field(max_length=MAX_SKIPPED)]


class StandingFields(Partial):
    lines: NewLines | None = Field(None, description="Replaces all.")
    weekdays: Weekdays | None = Field(None, description=" ".join(f"`{name}`" for name in WEEKDAYS))
    every_weeks: Annotated[int, Field(ge=1, le=MAX_EVERY_WEEKS), Whole] | None = Field(
        None, description="Default 1."
    )
    date_from: Day | None = Field(None, description="Default today.")
    date_to: Day | None = Field(None, description="Last day, if any.")
    skip: Days | None = Field(None, description="Dates to miss.")
    unskip: Days | None = Field(None, description="Dates to restore.")
    paused: bool | None = Field(None, description="False resumes.")
    note: Text | None = Field(None, description="For the driver.")


class NewStandingOrder(StandingFields):
    customer: Ref = Field(validation_alias="customer_id", description="Name or id.")


class StandingPatch(StandingFields):
    version: Version


class StandingItem(StandingFields):
    id: UUID | None = Field(None, description="To update.")
    customer: Ref | None = Field(None, description="Name or id.")
    version: Version | None = Field(None, description="A stale one fails.")


class StandingItems(Input):
    items: list[StandingItem] = Field(min_length=1, max_length=MAX_BATCH)


@dataclass(slots=True)
class SavedStandingOrders:
    items: list[ScheduledOrder]


@writes("standing_order.save")
async def save(tx: Tx, data: StandingItems) -> SavedStandingOrders:
    """All or nothing."""
    targets = [await _target(tx, item) for item in data.items]
    accounts = await ledger.lock_existing(tx, {customer_id for customer_id, _ in targets})
    if any(id and times > 1 for id, times in Counter(id for _, id in targets).items()):
        raise Invalid("repeated_item", msg("Two items are the same standing order."))
    saved = []
    for item, (customer_id, id) in zip(data.items, targets, strict=True):
        account = accounts[customer_id]
        saved.append(await (_change(tx, account, id, item) if id else _add(tx, account, item)))
    return SavedStandingOrders(saved)


@writes("standing_order.create")
async def create(tx: Tx, data: NewStandingOrder) -> ScheduledOrder:
    customer = await customers.find_active(tx, data.customer)
    return await _add(tx, await ledger.lock(tx, customer["id"]), data)


@writes("standing_order.update")
async def update(tx: Tx, id: UUID, data: StandingPatch) -> ScheduledOrder:
    return await _change(tx, await moves.lock(tx, id), id, data)


async def _target(tx: Tx, item: StandingItem) -> tuple[UUID, UUID | None]:
    """The item's customer, and the standing order that it changes unless it is a new one."""
    customer = await customers.find(tx, item.customer) if item.customer else None
    if item.id:
        owner = (await records.find(tx, item.id))["customer_id"]
        if customer and customer["id"] != owner:
            raise _wrong("customer", msg("cannot change; add a new standing order instead"))
        return owner, item.id
    if not customer:
        raise _wrong("customer", msg("is needed when no id is given"))
    if item.lines and item.weekdays:
        return customers.refuse_archived(customer)["id"], None
    existing = await tx.all(_OF_CUSTOMER, customer=customer["id"])
    if len(existing) > 1:
        raise _wrong("id", msg("is needed, since this customer has several standing orders"))
    return customer["id"], existing[0]["id"] if existing else None


async def _add(tx: Tx, account: ledger.Account, data: StandingFields) -> ScheduledOrder:
    if not (data.lines and data.weekdays):
        raise _wrong("weekdays" if data.lines else "lines", msg("a new standing order needs some"))
    if await tx.value(_COUNT) >= MAX_STANDING_ORDERS:
        raise Invalid(
            "too_many", msg("A farm can have at most {most} of these.", most=MAX_STANDING_ORDERS)
        )
    id = clock.new_id()
    # Days before today are never drafted, however early it is said to have begun.
    new = {"id": id, "customer_id": account.customer_id, "drafted_through": tx.today - timedelta(1)}
    await tx.insert(standing_orders, [new | _columns(tx, data, None)])
    standing = await records.find(tx, id)
    await standing_lines.replace(tx, standing, data.lines)
    await standing_lines.hold_twin(tx, standing)
    await standing_lines.adopt_orders(tx, standing)
    return await moves.settle(tx, account, id, "created", None)


async def _change(
    tx: Tx, account: ledger.Account, id: UUID, data: StandingFields
) -> ScheduledOrder:
    before = await moves.caught_up(tx, account, id)
    check_version(before.version, getattr(data, "version", None))
    await tx.update(standing_orders, id, _columns(tx, data, await records.find(tx, id)))
    if data.lines:
        await standing_lines.replace(tx, await records.find(tx, id), data.lines)
    return await moves.settle(tx, account, id, "updated", before)


def _columns(tx: Tx, data: StandingFields, current: Row | None) -> dict[str, Any]:
    new = {"every_weeks": 1, "date_from": tx.today, "status": "active", "skipped": []}
    was: dict[str, Any] = dict(current) if current else new
    given = was | data.changes()
    recurrence = Recurrence(
        weekdays=[name for name in WEEKDAYS if name in (data.weekdays or was["weekdays"])],
        every_weeks=data.every_weeks or was["every_weeks"],
        date_from=data.date_from or was["date_from"],
        date_to=given.get("date_to"),
    )
    if recurrence.date_to:
        check_order(date_from=recurrence.date_from, date_to=recurrence.date_to)
    return {name: getattr(recurrence, name) for name in Recurrence.__dataclass_fields__} | {
        "status": {None: was["status"], True: "paused", False: "active"}[data.paused],
        "skipped": _skipped(tx, data, recurrence, was["skipped"]),
        "note": given.get("note") or None,
    }


def _skipped(tx: Tx, data: StandingFields, recurrence: Recurrence, was: list[date]) -> list[date]:
    for day in data.skip or ():
        if day < tx.today:
            raise _wrong("skip", msg("{day} is over; cancel its draft if there is one", day=day))
        if not recurrence.days(day, day):
            raise _wrong("skip", msg("{day} is not one of its delivery days", day=day))
    days = {*was, *(data.skip or ())} - set(data.unskip or ())
    coming = sorted(day for day in days if day >= tx.today)
    if len(coming) > MAX_SKIPPED:
        raise _wrong("skip", msg("at most {most} dates; pause it instead", most=MAX_SKIPPED))
    return coming


def _wrong(field: str, problem: Message) -> Invalid:
    text = msg("{field}: {problem}.", field=FieldName(field), problem=problem)
    return Invalid("invalid_input", text, errors=[{"field": field, "message": str(problem)}])
