"""A receipt for money paid or refunded, and a credit note."""

from decimal import Decimal

from cluckwork.commerce.numbering import ORDER_NUMBER
from cluckwork.commerce.payments import details, records
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Choice, Message, all_of, msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.documents.model import Column, Document, Fact, Subject, Table, Value
from cluckwork.documents.papers import parts

_APPLIED = f"""
    SELECT {ORDER_NUMBER} AS number, o.opening, o.order_date, o.total_minor, a.minor
    FROM (SELECT debt_id, sum(amount_minor) AS minor FROM allocations
          WHERE farm_id = :farm AND payment_id = :id AND NOT voided GROUP BY debt_id) a
    JOIN orders o ON o.farm_id = :farm AND o.id = a.debt_id
    WHERE a.minor > 0 ORDER BY o.order_date, o.id
"""
_CREDITED_INVOICES = f"""
    SELECT {ORDER_NUMBER} FROM orders o WHERE o.farm_id = :farm AND NOT o.opening AND o.id IN (
        SELECT order_id FROM credit_taxes WHERE farm_id = :farm AND payment_id = :id
        UNION SELECT order_id FROM payments WHERE farm_id = :farm AND id = :id)
    ORDER BY o.order_date, o.id
"""


async def receipt(tx: Tx, subject: Subject) -> Document:
    row = await _payment(tx, subject, "payment", "refund")
    day, amount, method = row["payment_date"], tx.money(row["amount_minor"]), row["method"]
    if row["kind"] == "refund":
        title = msg("Refund receipt")
        said = msg("We refunded {amount} to you on {day}.", amount=amount, day=day)
    else:
        title = msg("Receipt")
        said = msg("We received your payment of {amount} on {day}.", amount=amount, day=day)
    return Document(
        kind="receipt",
        title=title,
        day=day,
        customer=await parts.addressee(tx, row["customer_id"]),
        stamp=_stamp(row),
        facts=[
            Fact(msg("Date"), day),
            Fact(msg("Method"), Choice(method) if method and method != "other" else None),
            Fact(msg("Reference"), row["reference"]),
            Fact(msg("Amount"), amount, strong=True),
        ],
        opening=None if row["status"] == "voided" else said,
        tables=await _how_it_was_used(tx, row) if row["kind"] == "payment" else [],
        covering=msg("Here is your receipt for {amount}, dated {day}.", amount=amount, day=day),
    )


async def credit_note(tx: Tx, subject: Subject) -> Document:
    row = await _payment(tx, subject, "credit_note")
    id, total = row["id"], tx.money(row["amount_minor"])
    goods = await details.returned_goods(tx, id)
    lines = [_returned(tx, each) for each in goods]
    if rest := row["amount_minor"] - sum(each["amount_minor"] for each in goods):
        name = msg("Adjustment") if goods else msg("Credit to your account")
        lines.append([name, None, None, None, tx.money(rest)])
    rates = await details.tax_by_rate(tx, id)
    net = tx.money(row["amount_minor"] - row["tax_minor"])
    invoices = [each[0] for each in await tx.all(_CREDITED_INVOICES, id=id)]
    return Document(
        kind="credit_note",
        title=msg("Credit note"),
        number=row["number"],
        own_number=row["number"],
        day=row["payment_date"],
        customer=await parts.addressee(tx, row["customer_id"]),
        stamp=_stamp(row),
        facts=[Fact(msg("Date"), row["payment_date"]), Fact(msg("Credit"), total, strong=True)],
        opening=msg("This credits {invoices}.", invoices=all_of(invoices)) if invoices else None,
        tables=[
            Table(
                columns=[
                    Column(msg("Description")),
                    Column(msg("Invoice")),
                    Column(msg("Quantity"), "figure"),
                    Column(msg("Unit")),
                    Column(msg("Amount with tax") if rates else msg("Amount"), "figure"),
                ],
                rows=lines,
                totals=[*parts.tax_facts(net, rates), Fact(msg("Total"), total, strong=True)],
            ),
            *await _how_it_was_used(tx, row),
        ],
        covering=msg(
            "Here is your credit note for {amount}, dated {day}.",
            amount=total,
            day=row["payment_date"],
        ),
    )


async def _payment(tx: Tx, subject: Subject, *kinds: str) -> Row:
    assert subject.id
    row = await records.find(tx, subject.id)
    if row["kind"] not in kinds:
        raise Invalid(
            "wrong_document",
            msg(
                "That record's kind is {kind}. Payments and refunds have a receipt, "
                "and only a credit note prints as one.",
                kind=Choice(row["kind"]),
            ),
        )
    return row


def _stamp(row: Row) -> Message | None:
    if row["status"] == "returned":
        return msg("Returned unpaid on {day}", day=row["returned_on"])
    return parts.VOID if row["status"] == "voided" else None


def _returned(tx: Tx, row: Row) -> list[Value]:
    """Eggs are stored one by one, and shown in the invoice's unit where they fill it."""
    units, loose = divmod(row["quantity"], row["eggs_per_unit"] or 1)
    quantity: Decimal = row["quantity"]
    unit: Value = row["unit"]
    if row["eggs_per_unit"]:
        quantity, unit = (quantity, msg("eggs")) if loose else (units, unit)
    return [row["product"], row["number"], quantity, unit, tx.money(row["amount_minor"])]


async def _how_it_was_used(tx: Tx, row: Row) -> list[Table]:
    if row["status"] != "recorded":
        return []
    applied = await tx.all(_APPLIED, id=row["id"])
    kept = row["unapplied_minor"]
    refunded = row["amount_minor"] - kept - sum(each["minor"] for each in applied)
    table = Table(
        heading=msg("How it was used"),
        columns=[
            Column(msg("Invoice")),
            Column(msg("Date"), "short"),
            Column(msg("Invoice total"), "figure"),
            Column(msg("Applied"), "figure"),
        ],
        rows=[
            [
                msg("Brought forward") if opening else number,
                day,
                tx.money(total),
                tx.money(minor),
            ]
            for number, opening, day, total, minor in applied
        ],
        totals=[
            Fact(msg("Refunded"), tx.money_or_none(refunded or None)),
            Fact(msg("Kept as your credit"), tx.money_or_none(kept or None)),
        ],
    )
    return [table]
