"""An order's documents: its invoice and its delivery note."""

from datetime import date
from decimal import Decimal
from uuid import UUID

from cluckwork.commerce.orders import records
from cluckwork.commerce.orders.views import Order, OrderLine
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Message, msg
from cluckwork.core.transaction import Tx
from cluckwork.documents.model import Column, Document, Fact, Subject, Table, Value
from cluckwork.documents.papers import parts
from cluckwork.production.stock.shelf import BEST_BEFORE

_SETTLED_BY = """
    SELECT p.kind, p.number, p.method, p.payment_date, a.minor
    FROM (SELECT payment_id, sum(amount_minor) AS minor FROM allocations
          WHERE farm_id = :farm AND debt_id = :order AND NOT voided GROUP BY payment_id) a
    JOIN payments p ON p.farm_id = :farm AND p.id = a.payment_id
    WHERE a.minor > 0 ORDER BY p.payment_date, p.id
"""
_DATES_OF_DRAWN = f"""
    SELECT l.grade_id, min({BEST_BEFORE})
    FROM (SELECT lot_id FROM stock_movements
          WHERE farm_id = :farm AND order_id = :order AND kind <> 'return'
          GROUP BY lot_id HAVING sum(change) < 0) drawn
    JOIN egg_lots l ON l.farm_id = :farm AND l.id = drawn.lot_id GROUP BY l.grade_id
"""
# A draft has drawn nothing yet. Sales take the oldest eggs first, so theirs is the date to promise.
_DATES_OF_STOCK = f"""
    SELECT l.grade_id, min({BEST_BEFORE}) FROM egg_lots l
    WHERE l.farm_id = :farm AND l.grade_id = ANY(:grades) AND l.quantity > 0 AND NOT l.withheld
      AND {BEST_BEFORE} >= :day
    GROUP BY l.grade_id
"""


async def invoice(tx: Tx, subject: Subject) -> Document:
    order = await _sale(tx, subject)
    if order.status in ("draft", "cancelled"):
        raise Invalid(
            "not_confirmed",
            msg("Only a confirmed order has an invoice. A draft can have a delivery note."),
        )
    left = order.outstanding
    unpaid = left is not None and not parts.is_zero(left)
    totals = parts.tax_facts(order.subtotal, order.tax_by_rate)
    totals.append(Fact(msg("Total"), order.total, strong=True))
    if left is not None:
        totals += await _settled_by(tx, order.id)
        totals.append(Fact(msg("Left to pay"), left, strong=True))
    included = order.prices_include_tax and order.tax_by_rate
    return Document(
        kind="invoice",
        title=msg("Invoice"),
        number=order.number,
        own_number=order.invoice_number or order.reference,
        day=order.order_date,
        customer=await parts.addressee(tx, order.customer_id),
        stamp=parts.VOID if order.status == "voided" else None,
        facts=[
            Fact(msg("Date"), order.order_date),
            Fact(msg("Due"), order.due_date),
            Fact(msg("Order"), order.reference if order.reference != order.number else None),
            Fact(msg("Left to pay"), left if unpaid else None, strong=True),
            Fact(msg("Status"), None if unpaid or left is None else msg("Settled"), strong=True),
        ],
        tables=[
            Table(
                columns=[
                    *_GOODS,
                    Column(msg("Price"), "figure"),
                    Column(msg("Tax"), "figure"),
                    Column(msg("Amount"), "figure"),
                ],
                rows=[
                    [*_goods(line), line.unit_price, parts.percent(line.tax_percent), line.total]
                    for line in order.lines
                ],
                totals=totals,
            )
        ],
        remarks=[msg("Prices include tax.")] if included else [],
        asks_for_payment=unpaid,
        covering=_invoice_covering(order, unpaid),
    )


async def delivery_note(tx: Tx, subject: Subject) -> Document:
    """It has no money on it, so whoever carries it learns nothing of the account."""
    order = await _sale(tx, subject)
    dates = await _best_before(tx, order)
    return Document(
        kind="delivery_note",
        title=msg("Delivery note"),
        number=order.number,
        own_number=order.invoice_number or order.reference,
        day=order.order_date,
        customer=await parts.addressee(tx, order.customer_id),
        stamp={"voided": parts.VOID, "cancelled": msg("Cancelled")}.get(order.status),
        facts=[
            Fact(msg("Date"), order.order_date),
            Fact(msg("Order"), order.reference if order.reference != order.number else None),
            Fact(msg("Best before"), min(filter(None, dates.values()), default=None), strong=True),
        ],
        tables=[
            Table(
                columns=[
                    *_GOODS,
                    Column(msg("Eggs"), "figure"),
                    Column(msg("Best before"), "figure"),
                ],
                rows=[[*_goods(line), line.eggs, dates.get(line.grade_id)] for line in order.lines],
            )
        ],
        signatures=[msg("Received by"), msg("Signature"), msg("Date")],
        covering=msg("Here is the delivery note for your order of {day}.", day=order.order_date),
    )


_GOODS = (Column(msg("Product")), Column(msg("Quantity"), "figure"), Column(msg("Unit")))


def _goods(line: OrderLine) -> list[Value]:
    return [line.description or line.product, Decimal(str(line.quantity)), line.unit]


async def _sale(tx: Tx, subject: Subject) -> Order:
    assert subject.id
    order = await records.load(tx, subject.id)
    if order.opening_balance:
        raise Invalid(
            "not_a_sale", msg("That is an opening balance, and no sale. It shows on a statement.")
        )
    return order


async def _settled_by(tx: Tx, order_id: UUID) -> list[Fact]:
    return [
        Fact(
            msg("{entry}, {day}", entry=parts.entry_name(kind, number, method), day=day),
            tx.money(-minor),
        )
        for kind, number, method, day, minor in await tx.all(_SETTLED_BY, order=order_id)
    ]


async def _best_before(tx: Tx, order: Order) -> dict[UUID | None, date | None]:
    shelf_life = tx.farm.shelf_life_days
    if order.status == "draft":
        grades = [line.grade_id for line in order.lines if line.grade_id]
        day = max(order.order_date, tx.today)
        rows = await tx.all(_DATES_OF_STOCK, grades=grades, day=day, shelf_life=shelf_life)
    else:
        rows = await tx.all(_DATES_OF_DRAWN, order=order.id, shelf_life=shelf_life)
    return {row[0]: row[1] for row in rows}


def _invoice_covering(order: Order, unpaid: bool) -> Message:
    what = (
        msg("invoice {number} of {day}", number=order.invoice_number, day=order.order_date)
        if order.invoice_number
        else msg("your invoice of {day}", day=order.order_date)
    )
    if not unpaid:
        return msg(
            "Here is {invoice}, for {total}. Nothing is left to pay.",
            invoice=what,
            total=order.total,
        )
    return msg(
        "Here is {invoice}, for {total}. Left to pay: {left}, due on {due}.",
        invoice=what,
        total=order.total,
        left=order.outstanding,
        due=order.due_date,
    )
