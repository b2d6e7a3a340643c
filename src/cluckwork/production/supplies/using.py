"""Recording that a supply was used, and voiding that."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from decimal import Decimal
from uuid import UUID

from pydantic import Field

from cluckwork.core import clock, holds, own_corrections
from cluckwork.core.access import ANY_ROLE, ENTRIES_WRITE, PRODUCTION_WRITE
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Day, Ref, Text, WithReason
from cluckwork.core.kinds import RecordKind, name_in, voiding
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.costs import supply_uses
from cluckwork.production.flocks import flocks
from cluckwork.production.supplies import records, store
from cluckwork.production.supplies.catalogue import Supply, SupplyQuantity, supplies
from cluckwork.production.supplies.measures import plain
from cluckwork.production.supplies.records import SupplyUse, UseStatus

_ALIKE = """
    FROM supply_uses WHERE farm_id = :farm AND supply_id = :supply AND status = 'recorded'
     AND flock_id IS NOT DISTINCT FROM CAST(:flock AS uuid)
"""
_TWIN = f"SELECT id {_ALIKE} AND use_date = :day AND quantity = :quantity AND {holds.JUST_NOW}"
_BEFORE = f"""
    SELECT quantity {_ALIKE} AND use_date BETWEEN CAST(:day AS date) - {holds.OLD_DAYS} AND :day
    ORDER BY use_date DESC, id DESC LIMIT 1
"""


class NewUse(SupplyQuantity):
    flock: Ref | None = Field(None, validation_alias="flock_id", description="Name or id.")
    date: Day | None = Field(None, description="Default today.")
    note: Text | None = Field(None, description="Free text.")


# Moving the entry to an open day, as other refusals advise, would put its eggs on the wrong day.
_FEED_IS_CLOSED = msg(
    "That is the entry's feed, which is a cost. Its eggs and birds can still be recorded or "
    "corrected if the feed is left as it is. Record missed feed as a use dated today, or ask an "
    "owner to reopen the books."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Unsaved:
    supply_id: UUID
    use_date: date
    quantity: Decimal  # In the supply's own unit.
    flock_id: UUID | None = None
    entry_id: UUID | None = None
    status: UseStatus = "recorded"
    note: str | None = None
    id: UUID = field(default_factory=clock.new_id)


async def post(tx: Tx, uses: Sequence[Unsaved], replacing: Sequence[Unsaved] = ()) -> None:
    """Store uses, deleting those that they replace, and draw on the store for them."""
    counting = [each for each in (*uses, *replacing) if each.status == "recorded"]
    for each in counting:
        tx.post_on(each.use_date, _FEED_IS_CLOSED if each.entry_id else None)
    rows = [
        asdict(each) | {"uncovered": each.quantity if each.status == "recorded" else 0}
        for each in uses
    ]
    async with store.changing(tx, ((each.supply_id, each.use_date) for each in counting)):
        await tx.execute_many(
            "DELETE FROM supply_uses WHERE farm_id = :farm AND id = :id",
            [{"id": each.id} for each in replacing],
        )
        await tx.insert(supply_uses, rows)


async def hold_large(
    tx: Tx, supply: Supply, quantity: Decimal, flock_id: UUID | None, day: date
) -> None:
    """Bags typed for kilograms would empty the store, and count as that day's cost."""
    if tx.holds_unusual:
        before = await tx.value(_BEFORE, supply=supply.id, flock=flock_id, day=day)
        if before and quantity > before * holds.TIMES_BEFORE:
            tx.hold(
                msg(
                    'This uses {quantity} {unit} of "{name}", and the time before it was {before}.',
                    quantity=quantity,
                    unit=supply.unit,
                    name=supply.name,
                    before=plain(before),
                )
            )


@writes("supply_use.record")
async def record(tx: Tx, data: NewUse) -> SupplyUse:
    day = holds.happened_on(tx, data.date, "date")
    flock_id = await _flock_on(tx, data.flock, day)
    supply, quantity = await supplies.measure(tx, data)
    await store.lock(tx, [supply.id])
    if tx.holds_duplicates and (
        twin := await tx.value(_TWIN, supply=supply.id, flock=flock_id, day=day, quantity=quantity)
    ):
        what = msg('The same use of "{name}" was recorded a moment ago.', name=supply.name)
        raise holds.duplicate(what, twin)
    await hold_large(tx, supply, quantity, flock_id, day)
    new = Unsaved(
        supply_id=supply.id, use_date=day, quantity=quantity, flock_id=flock_id, note=data.note
    )
    await post(tx, [new])
    use = await records.load(tx, new.id)
    tx.audit("supply_use", use.id, "created", after=use)
    return use


@writes("supply_use.void")
async def void(tx: Tx, id: UUID, data: WithReason) -> SupplyUse:
    await store.lock(tx, [(await records.load(tx, id)).supply_id])
    before = await records.load(tx, id)
    KIND.check_move(tx, before.status, "voided")
    if before.entry_id:
        raise Conflict(
            "part_of_entry",
            msg("This feed is part of a daily entry. Correct or void that entry instead."),
            entry_id=before.entry_id,
        )
    await own_corrections.require_admin_or_author(tx, id, msg("void this use of a supply"))
    tx.post_on(before.date, msg("Ask an owner to reopen the books."))
    async with store.changing(tx, [(before.supply_id, before.date)]):
        voided = {"status": "voided", "uncovered": 0, "void_reason": data.reason}
        await tx.update(supply_uses, id, voided)
    after = await records.load(tx, id)
    tx.audit("supply_use", id, "voided", before, after)
    return after


async def _flock_on(tx: Tx, ref: Ref | None, day: date) -> UUID | None:
    if ref is None:
        return None
    flock = await flocks.find_active(tx, ref)
    if not flock["placement_date"] <= day <= (flock["depleted_on"] or day):
        raise Invalid(
            "outside_flock_dates",
            msg(
                '"{flock}" was not on the farm on {day}. Check the date, or leave out {field}.',
                flock=flock["name"],
                day=day,
                field=FieldName("flock"),
            ),
        )
    id: UUID = flock["id"]
    return id


KIND = RecordKind(
    name="supply_use",
    noun=records.NOUN,
    table=supply_uses,
    label=name_in("supplies", "supply_id"),
    view=SupplyUse,
    load=records.load,
    title=lambda use: msg("Use of {supply}", supply=use.supply),
    readers=ANY_ROLE,
    write_scope=ENTRIES_WRITE,
    moves=[voiding("recorded", PRODUCTION_WRITE, void, WithReason)],
    facts="date supply quantity unit flock",
    exports=[records.EXPORT],
    api_path="/supply-uses",
    page_path="/supplies/uses",
)
