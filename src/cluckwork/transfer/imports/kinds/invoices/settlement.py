"""What a file says is paid and owed, and which of its credits account for that."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from decimal import Decimal
from uuid import UUID

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Message, msg
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.invoices.arithmetic import Arithmetic
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.imports.kinds.invoices.documents import MONEY_KINDS, Document
from cluckwork.transfer.imports.kinds.payments.columns import PaymentRow
from cluckwork.transfer.reading.headers import ignoring
from cluckwork.transfer.reading.problems import bad_cell

# A credit or a payment, with the invoice that it settled if the file shows one, and the amount.
Piece = tuple[Document, Document | None, int]


def read(sums: Arithmetic, document: Document, has_balances: bool) -> None:
    """Set what is paid and settled of a document whose total is known."""
    head, rows, money, total = document.head, document.rows, sums.currency.money, document.total
    due, paid = sums.whole(rows, "amount_due"), sums.whole(rows, "amount_paid")
    if document.kind in MONEY_KINDS:
        applied = head.status == "paid" or has_balances
        document.settled = total - abs(due) if due is not None else total * applied
        if document.settled < 0:
            raise _both(
                "amount_due",
                msg(
                    "{due} is left of a credit of {total}.",
                    due=money(abs(due or 0)),
                    total=money(total),
                ),
            )
        return
    if all(row.figure == row.amount_due and row.unit_price is None for row in rows) and not any(
        row.amount or row.subtotal or row.total for row in rows
    ):
        head.paid_date = None  # The balance is all that the file has, and what was paid is off it.
        return
    document.written_off = sums.whole(rows, "written_off") or 0
    payable = total - document.written_off
    if document.kind == "cash_sale":
        head.paid_date, due, paid = head.paid_date or head.date, 0, payable
    elif head.status == "paid" and due:
        raise _both(
            "amount_due",
            msg("The invoice is marked paid, but {due} is still owed.", due=money(due)),
        )
    elif head.status == "paid":
        due, paid = 0, paid or None
    elif due is None and paid is None:
        due = _balance_unsaid(head, payable, has_balances)
    if head.paid_date and paid is None and due and due < payable:
        head.paid_date = None  # It is the day of the last payment, of which there may be several.
    elif head.paid_date and paid is None and due:
        raise _both(
            "paid_date", msg("The row has a paid date, but says that all of it is still owed.")
        )
    document.paid, document.has_balance = paid, due is not None
    document.settled = (paid or 0) if due is None else payable - due
    if not 0 <= (paid or 0) <= document.settled <= payable:
        cause = msg(
            "The invoice comes to {total}, but the file has {paid} paid and {due} owed.",
            total=money(payable),
            paid=money(document.settled if paid is None else paid),
            due=money(payable - document.settled if due is None else due),
        )
        raise _both("amount_paid" if due is None else "amount_due", cause)


def _balance_unsaid(head: InvoiceRow, payable: int, has_balances: bool) -> int:
    if head.paid_date and head.status not in ("unpaid", "partial"):
        return 0
    if head.paid_date or head.status == "partial":
        cause = msg(
            "The row says that some is paid and some still owed, but not how much. Add a column "
            "of the amounts paid or, if the payments follow in a file of their own, make it unpaid."
        )
        raise bad_cell("paid_date" if head.paid_date else "status", cause)
    if has_balances and head.status != "unpaid":
        raise bad_cell(
            "amount_due", msg("It is empty. Put in what is still owed, or 0 if nothing is.")
        )
    return payable


def _both(field: str, figures: Message) -> Invalid:
    return bad_cell(field, msg("{figures} Put right whichever is wrong.", figures=figures))


def apply_credits(documents: Sequence[Document]) -> list[Piece]:
    """Pair what the file's credits have settled with what its invoices have had settled.

    Afterwards an invoice's `paid` is the money that no row of the file stands for.
    """
    invoices: dict[UUID | None, list[Document]] = defaultdict(list)
    credits = [each for each in documents if each.kind in MONEY_KINDS]
    payers = {each.customer_id for each in credits}
    for each in documents:
        if each.kind not in MONEY_KINDS:
            if each.customer_id in payers:
                invoices[each.customer_id].append(each)
            elif each.paid is None:
                each.paid = each.settled
    only_open = all(each.owed for each in documents)
    pieces: list[Piece] = []
    by_customer: dict[UUID | None, list[Document]] = defaultdict(list)
    for credit in credits:
        by_customer[credit.customer_id].append(credit)
    for customer_id, theirs in by_customer.items():
        pieces += _pair(theirs, invoices[customer_id], only_open)
    return pieces


def _pair(credits: list[Document], invoices: list[Document], only_open: bool) -> Iterator[Piece]:
    # First where the money falls short of what was settled, then where it may be no money at all.
    invoices = sorted(invoices, key=lambda each: each.paid is None)
    gaps = [(each, each.settled - (each.paid or 0)) for each in invoices]
    gaps += [(each, each.paid or 0) for each in invoices]
    wanting = deque(gap for gap in gaps if gap[1])
    for credit in credits:
        left = credit.settled
        if credit.kind == "refund" or credit.head.pays:
            left = 0
        elif credit.kind == "payment" and credit.head.amount_due is None:
            left = credit.total  # It is the money that the invoices show as paid.
        placed: dict[int, Piece] = {}
        while left and wanting:
            invoice, room = wanting.popleft()
            part = min(left, room)
            before = placed[id(invoice)][2] if id(invoice) in placed else 0
            placed[id(invoice)] = credit, invoice, before + part
            invoice.credited += part
            left -= part
            if part < room:
                wanting.appendleft((invoice, room - part))
        yield from placed.values()
        rest = credit.total - sum(part for _, _, part in placed.values())
        if credit.settled and only_open:  # Such a list leaves out the invoices that it settled.
            rest -= left
        elif credit.settled:
            credit.spent_elsewhere = left
        if rest:
            yield credit, None, rest
    for each in invoices:
        each.paid = min(
            each.settled - each.credited, each.settled if each.paid is None else each.paid
        )


def unexplained(job: Job[InvoiceRow], document: Document, credited_in_books: int = 0) -> None:
    """Refuse an invoice whose balance neither money nor any credit accounts for."""
    if document.settled > (document.paid or 0) + max(document.credited, credited_in_books):
        money = job.tx.money
        cause = msg(
            "The file says that {due} is owed, but its total less what was paid and credited is "
            "{found}. Add the credit note's row.",
            due=money(document.owed),
            found=money(
                document.total - document.written_off - (document.paid or 0) - document.credited
            ),
        )
        title = job.titles["amount_paid"]
        job.problems.add(
            document.head.line,
            "amount_paid",
            cause,
            ignoring(msg("To take the difference as paid"), title),
        )


def payment_row(job: Job[InvoiceRow], piece: Piece) -> PaymentRow:
    credit, invoice, amount_minor = piece
    head = credit.head
    kind = "opening_credit" if head.kind == "opening_balance" else credit.kind
    return PaymentRow(
        line=head.line,
        id=head.id or credit.number if kind == "credit_note" or head.pays else None,
        kind=kind,  # type: ignore[arg-type]
        invoice=head.pays,
        invoice_id=str(invoice.id) if invoice else None,
        customer_id=head.customer_id,
        customer=head.customer,
        date=head.date,
        amount=Decimal(job.tx.money(amount_minor).amount),
        method=head.method,
        reference=head.number,
        note=head.note,
    )
