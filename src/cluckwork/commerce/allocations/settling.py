"""Keeping the stored allocations, open amounts and credit equal to what the rule gives."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from uuid import UUID

from cluckwork.commerce import walk_in
from cluckwork.commerce.allocations import rule, window
from cluckwork.commerce.allocations.window import Start, Window
from cluckwork.core.inputs import EARLIEST
from cluckwork.core.transaction import Tx

_CUSTOMERS_AT_ONCE = 200
_BEGINNING = Start(EARLIEST, EARLIEST)

_PAID_AUTOMATICALLY = """
    SELECT FROM allocations
    WHERE farm_id = :farm AND debt_id = ANY(:ids) AND NOT named AND NOT voided LIMIT 1
"""
_SAVE = """
    INSERT INTO allocations (farm_id, debt_id, payment_id, counts_from, named, amount_minor,
                             customer_id, debt_date, due_date, payment_date)
    VALUES (:farm, :debt_id, :payment_id, :counts_from, :named, :amount_minor,
            :customer_id, :debt_date, :due_date, :payment_date)
    ON CONFLICT (farm_id, debt_id, payment_id, counts_from, named)
    DO UPDATE SET amount_minor = excluded.amount_minor
"""
_PAY_ORDER = f"""
    WITH paid AS (
        UPDATE orders SET open_minor = open_minor - :amount_minor
        WHERE farm_id = :farm AND id = :debt_id)
    {_SAVE}
"""
_DROP = """
    DELETE FROM allocations
    WHERE farm_id = :farm AND debt_id = :debt_id AND payment_id = :payment_id
      AND counts_from = :counts_from AND named = :named
"""
_SET_OPEN = "UPDATE orders SET open_minor = :left WHERE farm_id = :farm AND id = :id"
_SET_REFUND_OPEN = "UPDATE payments SET open_minor = :left WHERE farm_id = :farm AND id = :id"
_SET_CREDIT = "UPDATE payments SET unapplied_minor = :left WHERE farm_id = :farm AND id = :id"


@dataclass(frozen=True, slots=True, kw_only=True)
class Applied:
    """Money that a write put on an order."""

    payment_id: UUID
    order_id: UUID
    reference: str
    invoice_number: str | None
    amount_minor: int
    open_minor: int


@dataclass(slots=True)
class Settled:
    applied: list[Applied]
    short_refunds: dict[UUID, int]


def first_days(changes: Iterable[tuple[UUID, date]]) -> dict[UUID, date]:
    """The earliest day of each customer, as `settle` takes them."""
    days: dict[UUID, date] = {}
    for customer_id, day in changes:
        days[customer_id] = min(day, days.get(customer_id, day))
    return days


async def settle(tx: Tx, days: Mapping[UUID, date], only_paid: Collection[UUID] = ()) -> Settled:
    """Allocate each locked customer's money again, from the first day on which something changed.

    For those in `only_paid`, that day gained nothing but money that names no order. It follows
    the day's other money, whose allocations therefore stand and need not be read.
    """
    return await _settle(
        tx, [(id, Start(day, day + timedelta(id in only_paid))) for id, day in days.items()]
    )


async def settle_sale(tx: Tx, customer_id: UUID, day: date, due_date: date) -> Settled:
    """`settle` for one new sale, which seldom needs to read what else was paid on its day."""
    return await _settle(tx, [(customer_id, Start(day, day + timedelta(days=1), due_date))])


async def _settle(tx: Tx, starts: Sequence[tuple[UUID, Start]]) -> Settled:
    settled = Settled([], {})
    for at in range(0, len(starts), _CUSTOMERS_AT_ONCE):
        played, waiting = [], dict(starts[at : at + _CUSTOMERS_AT_ONCE])
        while waiting:
            for each in await window.load(tx, waiting):
                outcome = _play(each)
                if earlier := await _earlier_start(tx, each, outcome):
                    waiting[each.customer_id] = earlier
                else:
                    played.append((each, outcome))
                    del waiting[each.customer_id]
        await _store(tx, played)
        for each, outcome in played:
            settled.applied += _applied(each, outcome)
            settled.short_refunds |= outcome.short_refunds
    return settled


async def pay_orders(tx: Tx, payments: Sequence[tuple[UUID, rule.Credit, rule.Debt]]) -> None:
    """Allocate customers' named money that fits, to orders that money never left.

    Such money changes no other allocation on any day, so no day is played again.
    """
    rows = []
    for customer_id, credit, debt in payments:
        key = rule.Key(debt.id, credit.id, max(credit.day, debt.day), named=True)
        rows.append(_row(customer_id, key, credit.left, credit, debt))
    await tx.execute_many(_PAY_ORDER, rows)


def _play(each: Window) -> rule.Outcome:
    # Walk-in buyers are strangers to each other, so one's money never pays another's debt.
    automatic = each.customer_id != walk_in.ID
    debts, credits = each.debts.values(), each.credits.values()
    return rule.allocate(debts, credits, each.start.since, automatic=automatic)


async def _earlier_start(tx: Tx, each: Window, outcome: rule.Outcome) -> Start | None:
    """Where to play from instead, if the outcome depends on days that were not played."""
    if each.start == _BEGINNING:
        return None
    if each.out_of_turn:
        return Start(each.start.day, each.start.day)
    overpaid = list(outcome.overpaid_orders)
    if outcome.reached_back or (overpaid and await tx.all(_PAID_AUTOMATICALLY, ids=overpaid)):
        return _BEGINNING
    return None


async def _store(tx: Tx, played: Sequence[tuple[Window, rule.Outcome]]) -> None:
    """Only what differs is written."""
    rows: dict[str, list[dict[str, object]]] = {
        sql: [] for sql in (_DROP, _SAVE, _SET_OPEN, _SET_REFUND_OPEN, _SET_CREDIT)
    }
    for each, outcome in played:
        rows[_DROP] += [key._asdict() for key in each.stored if not outcome.allocations[key]]
        for key, amount_minor in outcome.allocations.items():
            if amount_minor and amount_minor != each.stored[key]:
                credit, debt = each.credits[key.payment_id], each.debts.get(key.debt_id)
                rows[_SAVE].append(_row(each.customer_id, key, amount_minor, credit, debt))
        for id, debt in each.debts.items():
            if debt.left != each.stored_left[id]:
                sql = _SET_REFUND_OPEN if debt.is_refund else _SET_OPEN
                rows[sql].append({"id": id, "left": debt.left})
        for id, credit in each.credits.items():
            if credit.left != each.stored_left[id]:
                rows[_SET_CREDIT].append({"id": id, "left": credit.left})
    async with tx.writing_together():
        for sql, changes in rows.items():
            await tx.execute_many(sql, changes)


def _row(
    customer_id: UUID, key: rule.Key, amount_minor: int, credit: rule.Credit, debt: rule.Debt | None
) -> dict[str, object]:
    return key._asdict() | {
        "amount_minor": amount_minor,
        "customer_id": customer_id,
        "debt_date": debt.day if debt else key.counts_from,
        "due_date": debt.due_date if debt else key.counts_from,
        "payment_date": credit.day,
    }


def _applied(each: Window, outcome: rule.Outcome) -> list[Applied]:
    gains = Counter[tuple[UUID, UUID]]()
    for sign, allocations in ((1, outcome.allocations), (-1, each.stored)):
        for key, amount_minor in allocations.items():
            gains[key.payment_id, key.debt_id] += sign * amount_minor
    return [
        Applied(
            payment_id=payment_id,
            order_id=order_id,
            reference=each.references[order_id],
            invoice_number=each.debts[order_id].invoice_number,
            amount_minor=amount_minor,
            open_minor=each.debts[order_id].left,
        )
        for (payment_id, order_id), amount_minor in gains.items()
        if amount_minor > 0 and order_id in each.references
    ]
