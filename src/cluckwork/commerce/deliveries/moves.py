"""Pausing, resuming and deleting a standing order, and what every change to one ends with."""

from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.deliveries import drafting, exports, records
from cluckwork.commerce.deliveries.records import ScheduledOrder, StandingOrder
from cluckwork.core.access import SALES_FLOW, SALES_WRITE
from cluckwork.core.kinds import DELETED, Move, RecordKind, name_in
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.deliveries import standing_orders


async def lock(tx: Tx, id: UUID) -> ledger.Account:
    customer_id = (await records.find(tx, id))["customer_id"]
    return (await ledger.lock_existing(tx, [customer_id]))[customer_id]


async def caught_up(tx: Tx, account: ledger.Account, id: UUID) -> ScheduledOrder:
    """Days that the job has missed belong to the standing order as it was before a change."""
    await drafting.follow(tx, {account.customer_id: account}, [id])
    return await records.load(tx, id)


async def settle(
    tx: Tx, account: ledger.Account, id: UUID, action: str, before: ScheduledOrder | None
) -> ScheduledOrder:
    after = await caught_up(tx, account, id)
    tx.audit(KIND.name, id, action, before and _agreed(before), _agreed(after))
    return after


def _agreed(order: ScheduledOrder) -> StandingOrder:
    return StandingOrder(**{n: getattr(order, n) for n in StandingOrder.__dataclass_fields__})


async def _prepare(tx: Tx, id: UUID, to: str) -> tuple[ledger.Account, ScheduledOrder]:
    account = await lock(tx, id)
    before = await caught_up(tx, account, id)
    KIND.check_move(tx, before.status, to)
    await tx.update(standing_orders, id, {"status": "active" if to == "active" else "paused"})
    return account, before


@writes("standing_order.pause")
async def pause(tx: Tx, id: UUID) -> ScheduledOrder:
    account, before = await _prepare(tx, id, "paused")
    return await settle(tx, account, id, "paused", before)


@writes("standing_order.resume")
async def resume(tx: Tx, id: UUID) -> ScheduledOrder:
    account, before = await _prepare(tx, id, "active")
    return await settle(tx, account, id, "active", before)


@writes("standing_order.delete")
async def delete(tx: Tx, id: UUID) -> ScheduledOrder:
    """It is paused first, which takes its coming drafts away."""
    account, before = await _prepare(tx, id, DELETED)
    left = await caught_up(tx, account, id)
    await tx.execute("DELETE FROM standing_orders WHERE farm_id = :farm AND id = :id", id=id)
    tx.audit(KIND.name, id, DELETED, before=_agreed(before))
    return left


_PAUSING = msg("Its coming drafts will be removed, except those that someone has edited.")
_RESUMING = msg("It will make drafts again from today. The days that it missed stay missed.")
_DELETING = msg("It will be removed for good, with the coming drafts that nobody has edited.")

KIND = RecordKind(
    name=records.KIND_NAME,
    noun=records.NOUN,
    table=standing_orders,
    label=name_in("customers", "customer_id"),
    view=ScheduledOrder,
    load=records.load,
    title=lambda each: msg("Standing order for {customer}", customer=each.customer),
    readers=SALES_FLOW,
    write_scope=SALES_WRITE,
    moves=[
        Move("active", "paused", SALES_FLOW, "pause", _PAUSING, pause),
        Move("paused", "active", SALES_FLOW, "resume", _RESUMING, resume),
        Move("active", DELETED, SALES_FLOW, "delete", _DELETING, delete),
        Move("paused", DELETED, SALES_FLOW, "delete", _DELETING, delete),
    ],
    facts="customer weekdays every_weeks date_from date_to skipped",
    exports=[exports.STANDING_ORDERS, exports.DELIVERIES, exports.CRATES],
    api_path="/standing-orders",
    page_path="/standing-orders",
)
