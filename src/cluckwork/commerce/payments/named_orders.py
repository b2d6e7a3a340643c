"""Whether an order can take the money that names it."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from cluckwork.commerce.allocations.rule import Debt
from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.commerce.payments.records import with_figures
from cluckwork.core.errors import Conflict, Invalid, NotFound, Refusal
from cluckwork.core.messages import Choice, msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

_ALLOCATED = "FROM allocations WHERE farm_id = :farm AND debt_id = o.id AND NOT voided"
_ORDER = f"""
    SELECT id, reference, invoice_number, customer_id, status, order_date, due_date, total_minor,
           open_minor, a.*
    FROM orders o, LATERAL (
        SELECT coalesce(min(amount_minor) < 0, false) AS money_left,
               CAST(coalesce(sum(amount_minor) FILTER (WHERE named), 0) AS bigint) AS named_minor,
               array_agg((counts_from, amount_minor)) AS allocations
        {_ALLOCATED}) a
    WHERE o.farm_id = :farm AND o.id = :id
"""


@dataclass(slots=True)
class NamedOrder:
    row: Row
    taken_minor: int = 0  # By the entries of this batch.

    @property
    def open_minor(self) -> int:
        return max(0, int(self.row["open_minor"]) - self.taken_minor)

    def debt(self) -> Debt:
        return Debt(self.row["id"], self.row["order_date"], self.row["due_date"], self.open_minor)

    def room_for(self, entry: Unsaved) -> int:
        """What is open now or, if that is more, what was open then and no named money has paid."""
        day = max(entry.payment_date, self.row["order_date"])
        total = self.row["total_minor"]
        then = total - sum(minor for on, minor in self.row["allocations"] or () if on <= day)
        if not entry.returned_on:
            then = min(then, total - self.row["named_minor"]) - self.taken_minor
        return max(self.open_minor, int(then))


async def load(tx: Tx, entries: Iterable[Unsaved]) -> dict[UUID, NamedOrder]:
    ids = [{"id": id} for id in {each.order_id for each in entries if each.order_id}]
    return {row["id"]: NamedOrder(row) for row in await tx.all_of_many(_ORDER, ids)} if ids else {}


def check(tx: Tx, entry: Unsaved, order: NamedOrder | None) -> NamedOrder:
    if order is None:
        raise NotFound(msg("sales order"))
    row = order.row
    if row["customer_id"] != entry.account.customer_id:
        raise Invalid("wrong_customer", msg("That order is another customer's."))
    if row["status"] != "confirmed":
        raise not_confirmed(row)
    if entry.kind != "payment" and entry.payment_date < row["order_date"]:
        raise Invalid(
            "before_order",
            msg(
                "{order} is dated {day}, and nothing can be taken off it before then.",
                order=row["invoice_number"] or row["reference"],
                day=row["order_date"],
            ),
        )
    limited = entry.kind != "credit_note" and not entry.keep_surplus
    if limited and entry.amount_minor > (room := order.room_for(entry)):
        raise _overpayment(tx, row, room)
    return order


def not_confirmed(order: Row) -> Refusal:
    return Conflict(
        "not_confirmed",
        msg(
            "{order} is {status}, and only a confirmed order takes money.",
            order=order["reference"],
            status=Choice(order["status"]),
        ),
    )


def _overpayment(tx: Tx, order: Row, room_minor: int) -> Refusal:
    return Invalid(
        "overpayment",
        with_figures(
            tx,
            msg(
                "Only {room} is outstanding on {order}. Check the amount.",
                room=tx.money(room_minor),
                order=order["invoice_number"] or order["reference"],
            ),
            msg("That is more than is outstanding on the order. Check the amount."),
        ),
    )
