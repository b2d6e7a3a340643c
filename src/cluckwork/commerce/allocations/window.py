"""The part of one customer's account that playing the days from a date can change."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from cluckwork.commerce.allocations.rule import Credit, Debt, Key
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

_FIRST_OPEN_ORDERS = 16
_OURS = "farm_id = :farm AND customer_id = :customer"
_CREDIT = "id, payment_date, unapplied_minor, order_id, returned_on"
_ORDER = "id, order_date, due_date, open_minor, reference, invoice_number"
# Asked for as a sorted range, a row is found by its key. Given a plain `id =`, a plan that was made
# while the table was small may scan the whole farm in any index that ends in the id.
_BY_KEY = "WHERE farm_id = :farm AND id BETWEEN {0} AND {0} ORDER BY id LIMIT 1"
# With no credit and nothing allocated automatically nothing can move, so nothing more is read.
_WINDOW = f"""
    WITH free AS (SELECT {_CREDIT} FROM payments WHERE {_OURS} AND unapplied_minor > 0),
    later AS NOT MATERIALIZED (
        SELECT * FROM allocations WHERE {_OURS} AND counts_from >= :since AND NOT voided),
    movable AS (SELECT EXISTS (SELECT FROM free) OR EXISTS (SELECT FROM later WHERE NOT named)),
    redone AS (
        SELECT debt_id, payment_id, counts_from, named, amount_minor FROM later
        WHERE (TABLE movable)),
    credits AS (
        TABLE free UNION SELECT p.* FROM (SELECT DISTINCT payment_id FROM redone) r, LATERAL (
            SELECT {_CREDIT} FROM payments {_BY_KEY.format("payment_id")}) p),
    debts AS (SELECT debt_id FROM redone UNION SELECT order_id FROM credits)
    SELECT ARRAY(SELECT (debt_id, payment_id, counts_from, named, amount_minor) FROM redone)
               AS allocations,
           ARRAY(SELECT ({_CREDIT}) FROM credits) AS credits,
           ARRAY(SELECT ({_ORDER}) FROM debts, LATERAL (
                     SELECT {_ORDER}, status FROM orders
                     {_BY_KEY.format("debt_id")}) o
                 WHERE status = 'confirmed') AS orders,
           ARRAY(SELECT ({_ORDER}) FROM (
                     SELECT {_ORDER} FROM orders
                     WHERE {_OURS} AND open_minor > 0 AND (TABLE movable)
                     ORDER BY due_date, order_date FETCH FIRST {{limit}} ROWS WITH TIES) o
                 ORDER BY due_date, order_date, invoice_number NULLS FIRST, id
                 LIMIT {{limit}}) AS open_orders,
           ARRAY(SELECT (id, payment_date, open_minor) FROM payments
                 WHERE {_OURS} AND open_minor > 0
                 UNION ALL
                 SELECT (id, payment_date, open_minor) FROM debts, LATERAL (
                     SELECT id, payment_date, open_minor, kind FROM payments
                     {_BY_KEY.format("debt_id")}) r
                 WHERE kind = 'refund') AS refunds,
           CAST(:day AS date) < :since AND (
               EXISTS (SELECT FROM payments WHERE {_OURS} AND returned_on = :day)
               OR EXISTS (SELECT FROM payments WHERE {_OURS} AND payment_date = :day
                          AND kind <> 'payment' AND kind = 'refund')
               OR CAST(:due_date AS date) IS NOT NULL AND EXISTS (
                   SELECT FROM allocations WHERE {_OURS} AND counts_from = :day
                     AND NOT named AND NOT voided AND due_date > :due_date)) AS out_of_turn
"""


@dataclass(frozen=True, slots=True)
class Start:
    """The first `day` that changed, and the first whose allocations must be made again.

    That can be the next day, if all that is new takes its turn after the rest of its own day:
    money that names no order, or one sale with this `due_date`.
    """

    day: date
    since: date
    due_date: date | None = None


class Window:
    """Its debts and credits are wound back to how they stood before `start.since`."""

    def __init__(self, customer_id: UUID, start: Start, row: Row) -> None:
        self.customer_id, self.start = customer_id, start
        self.out_of_turn: bool = row["out_of_turn"]  # Then its own day must be played after all.
        self.stored = Counter({Key(*each[:4]): each[4] for each in row["allocations"]})
        self.credits = {each[0]: Credit(*each) for each in row["credits"]}
        orders = [*row["orders"], *row["open_orders"]]
        self.references: dict[UUID, str] = {each[0]: each[4] for each in orders}
        self.debts = {
            id: Debt(id, day, due_date, open_minor, invoice_number=number)
            for id, day, due_date, open_minor, _, number in orders
        }
        for id, day, open_minor in row["refunds"]:
            self.debts[id] = Debt(id, day, day, open_minor, is_refund=True)
        self.stored_left = {id: each.left for id, each in (self.debts | self.credits).items()}
        for key, amount_minor in self.stored.items():
            self.credits[key.payment_id].left += amount_minor
            if key.debt_id != key.payment_id:
                self.debts[key.debt_id].left += amount_minor


async def load(tx: Tx, starts: Mapping[UUID, Start]) -> list[Window]:
    """Open orders are read only until they could take all the money, however many there are."""
    windows, waiting, limit = [], dict(starts), _FIRST_OPEN_ORDERS
    while waiting:
        asked = [
            {"customer": id, "day": each.day, "since": each.since, "due_date": each.due_date}
            for id, each in waiting.items()
        ]
        rows = await tx.all_of_many(_WINDOW.format(limit=limit), asked)
        for (customer_id, start), row in zip(list(waiting.items()), rows, strict=True):
            window = Window(customer_id, start, row)
            room = sum(left for _, day, _, left, *_ in row["open_orders"] if day <= start.day)
            money = sum(credit.left for credit in window.credits.values())
            if len(row["open_orders"]) < limit or room >= money:
                windows.append(window)
                del waiting[customer_id]
        limit *= 16
    return windows
