"""A customer's account: a statement of a period, and a reminder of what is overdue."""

from datetime import timedelta
from decimal import Decimal

from cluckwork.commerce.customers import customers
from cluckwork.commerce.receivables import open_invoices
from cluckwork.commerce.receivables import statement as statements
from cluckwork.core.messages import Message, msg, plural_msg
from cluckwork.core.transaction import Tx
from cluckwork.documents.model import MAX_ROWS, Column, Document, Fact, Subject, Table, Value
from cluckwork.documents.papers import parts

STATEMENT_DAYS = 90

_IMPORTED_NUMBERS = """
    SELECT id, external_reference FROM orders WHERE farm_id = :farm AND id = ANY(:ids)
"""


async def statement(tx: Tx, subject: Subject) -> Document:
    assert subject.id
    customer = await customers.load(tx, subject.id)
    period = parts.period_so_far(tx, subject, lambda end: end - timedelta(STATEMENT_DAYS))
    # One page of them all, which is longer than a caller may ask for.
    query = statements.StatementQuery(date_from=period.date_from, date_to=period.date_to)
    account = await statements.load(tx, customer.id, query.model_copy(update={"limit": MAX_ROWS}))
    unpaid = await open_invoices.load(tx, customer.id, period.date_to)
    closing = account.closing_balance
    in_credit = Decimal(closing.amount) < 0
    balance = Fact(
        msg("In credit") if in_credit else msg("Balance due"),
        parts.negated(closing) if in_credit else closing,
        strong=True,
    )
    return Document(
        kind="statement",
        title=msg("Statement"),
        date_from=period.date_from,
        day=period.date_to,
        customer=customer,
        facts=[Fact(msg("From"), period.date_from), Fact(msg("To"), period.date_to), balance],
        tables=[
            await _entries(tx, account),
            *([_unpaid(unpaid, msg("Open invoices"))] if unpaid.items else []),
        ],
        remarks=_part_listed(unpaid),
        asks_for_payment=Decimal(closing.amount) > 0,
        covering=msg(
            "Here is your statement to {day}. {label}: {amount}.",
            day=period.date_to,
            label=balance.label,
            amount=balance.value,
        ),
    )


async def reminder(tx: Tx, subject: Subject) -> Document:
    assert subject.id
    customer = await customers.load(tx, subject.id)
    day = tx.not_in_future(subject.dates.date_to, "date_to")
    unpaid = await open_invoices.load(tx, customer.id, day)
    overdue, owed = await open_invoices.overdue_and_owed(tx, customer.id, day)
    days = max((each.days_overdue for each in unpaid.items), default=0)
    said = plural_msg(
        "Our books show {amount} overdue, by up to {count} day.",
        "Our books show {amount} overdue, by up to {count} days.",
        days,
        amount=overdue,
    )
    totals = [Fact(msg("Overdue"), overdue, strong=True)]
    if owed != overdue:
        totals.append(Fact(msg("Including what is not yet due"), owed))
    asking = msg("Please pay it soon. If you have just paid, thank you, and please ignore this.")
    letter = msg("{overdue} {request}", overdue=said, request=asking)
    return Document(
        kind="reminder",
        title=msg("Payment reminder"),
        day=day,
        customer=customer,
        stamp=None if days else msg("Nothing is overdue"),
        facts=[Fact(msg("Date"), day), Fact(msg("Overdue"), overdue, strong=True)],
        opening=letter if days else None,
        tables=[_unpaid(unpaid, None, totals)],
        remarks=_part_listed(unpaid),
        asks_for_payment=bool(unpaid.items),
        covering=letter,
    )


async def _entries(tx: Tx, account: statements.Statement) -> Table:
    unnumbered = [each.id for each in account.items if each.kind == "order" and not each.number]
    imported = {row[0]: row[1] for row in await tx.all(_IMPORTED_NUMBERS, ids=unnumbered)}
    rows: list[list[Value]] = [
        [account.date_from, msg("Opening balance"), None, account.opening_balance]
    ]
    for each in account.items:
        number = each.number
        if each.kind == "order":
            number = number or imported[each.id] or each.reference
        name = parts.entry_name(each.kind, number, each.method)
        rows.append([each.date, name, each.amount, each.balance])
    sums = [
        (msg("Brought forward"), account.brought_forward),
        (msg("Invoices"), account.ordered),
        (msg("Payments"), parts.negated(account.paid)),
        (msg("Returned payments"), account.returned),
        (msg("Credit notes"), parts.negated(account.credited)),
        (msg("Written off"), parts.negated(account.written_off)),
        (msg("Refunds"), account.refunded),
    ]
    return Table(
        columns=[
            Column(msg("Date"), "short"),
            Column(msg("Description")),
            Column(msg("Amount"), "figure"),
            Column(msg("Balance"), "figure"),
        ],
        rows=rows,
        totals=[
            Fact(msg("Opening balance"), account.opening_balance),
            *(Fact(label, amount) for label, amount in sums if not parts.is_zero(amount)),
            Fact(msg("Closing balance"), account.closing_balance, strong=True),
        ],
    )


def _unpaid(
    unpaid: open_invoices.OpenInvoices, heading: Message | None, totals: list[Fact] | None = None
) -> Table:
    return Table(
        heading=heading,
        columns=[
            Column(msg("Invoice")),
            Column(msg("Date"), "short"),
            Column(msg("Due"), "short"),
            Column(msg("Days late"), "figure"),
            Column(msg("Total"), "figure"),
            Column(msg("Left to pay"), "figure"),
        ],
        rows=[
            [
                msg("Brought forward") if each.opening else each.number,
                each.order_date,
                each.due_date,
                each.days_overdue or None,
                each.total,
                each.outstanding,
            ]
            for each in unpaid.items
        ],
        totals=totals or (),
    )


def _part_listed(unpaid: open_invoices.OpenInvoices) -> list[Message]:
    if unpaid.count == len(unpaid.items):
        return []
    return [
        msg(
            "These are the oldest {listed} of {count} open invoices. The totals cover them all.",
            listed=len(unpaid.items),
            count=unpaid.count,
        )
    ]
