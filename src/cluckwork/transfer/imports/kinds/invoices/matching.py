"""Telling a file's new invoices from those that the books have already."""

from collections.abc import Sequence
from uuid import UUID

from cluckwork.commerce.orders import finding, posting
from cluckwork.core.messages import msg
from cluckwork.db.connection import Row
from cluckwork.transfer.imports import keys, twins
from cluckwork.transfer.imports.accounts import Customers
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.imports.kinds.invoices.documents import Document
from cluckwork.transfer.imports.options import new_records
from cluckwork.transfer.reading.cells import show
from cluckwork.transfer.reading.problems import bad_cell

_BOOKS = twins.Books(
    kind="sales_order",
    by_hand_is_same=False,
    sql=f"""
        SELECT o.id, o.status, o.customer_id AS party, 'invoice' AS kind, o.order_date AS day,
               o.total_minor AS amount_minor, o.external_reference,
               (SELECT name FROM customers WHERE farm_id = :farm AND id = o.customer_id) AS name
        FROM {twins.WANTED} JOIN orders o
          ON o.farm_id = :farm AND o.customer_id = wanted.party AND o.order_date = wanted.day
         AND o.total_minor = wanted.amount_minor AND o.status IN ('confirmed', 'voided')
    """,
)
_WITH_ZEROS = """
    SELECT ltrim(external_reference, '0'), order_date, external_reference FROM orders
    WHERE farm_id = :farm AND external_reference LIKE '0%'
"""


async def find_stored(
    job: Job[InvoiceRow], buyers: Customers, invoices: Sequence[Document]
) -> dict[int, bytes]:
    """Mark those that are `stored`. Returns, by line, the keys of new ones with no number or id."""
    occurrences, unkeyed, taken = keys.Occurrences(), {}, set[UUID]()
    async for batch in job.batches(invoices, counted=False):
        own = {
            each.head.line: occurrences.key_of("invoice", *each.content())
            for each in batch
            if not (each.number or each.id)
        }
        known = await keys.recall(job.tx, own.values())
        refs = [(known.get(own.get(each.head.line), each.id), each.number) for each in batch]
        for each, order in zip(batch, await finding.find_many(job.tx, refs), strict=True):
            head = each.head
            if head.never_happened():
                job.leave_out(head, bool(order and order["status"] == "confirmed"))
            elif order and (
                head.line not in own or job.seen_before or not _is_as_stored(each, order)
            ):
                # One with no number that has been corrected since is known only by its key.
                with job.problems.caught(head.line):
                    if head.line not in own and not job.seen_before:
                        _compare(job, buyers, each, order)
                each.id, each.stored, each.customer_id = order["id"], True, order["customer_id"]
                taken.add(order["id"])
            elif head.line in own and not order:
                unkeyed[head.line] = own[head.line]
    new = [
        e for e in invoices if not (e.stored or e.head.never_happened()) and job.is_sound(e.head)
    ]
    await _refuse_lost_zeros(job, new)
    await _find_twins(job, [each for each in new if each.customer_id and not each.id], taken)
    return unkeyed


async def find_stored_credits(job: Job[InvoiceRow], credits: Sequence[Document]) -> None:
    """A credit note is known by its number, though a later file may share it out differently."""
    numbered = {
        keys.key_of(
            "credit in a file of invoices", each.number.lstrip("0"), each.head.date, each.total
        ): each
        for each in credits
        if each.kind == "credit_note" and each.number and not each.head.pays
    }
    known = await keys.recall(job.tx, numbered)
    for key, each in numbered.items():
        each.stored = key in known
    job.summary.unchanged += len(known)
    await keys.remember(job, {key: job.journal.id for key in numbered if key not in known})


def _is_as_stored(invoice: Document, order: Row) -> bool:
    said = (invoice.total, invoice.head.date, invoice.customer_id)
    return said == (order["total_minor"], order["order_date"], order["customer_id"])


def _compare(job: Job[InvoiceRow], buyers: Customers, invoice: Document, order: Row) -> None:
    head = invoice.head
    # A file of open items has only what is left of an invoice, and that falls as it is paid.
    only_balance = all(
        row.unit_price is None and row.figure is row.amount_due for row in invoice.rows
    )
    if (
        not (
            invoice.total == order["total_minor"]
            or (only_balance and invoice.total == order["open_minor"])
        )
        or head.date != order["order_date"]
        or head.due_date not in (None, order["due_date"])
        or not buyers.could_be(invoice.customer, order["customer_id"])
    ) and all(map(job.is_sound, invoice.rows)):
        cause = msg(
            "The books have this invoice with other details: {name}, {day}, {total}, due {due}. "
            "An import edits no invoice. Take its rows out, give them another number, or undo the "
            "import that brought it.",
            name=order["customer"],
            day=order["order_date"],
            total=job.tx.money(order["total_minor"]),
            due=order["due_date"],
        )
        raise bad_cell("number", cause)


def _claim(key: int, invoice: Document, amount_minor: int) -> twins.Claim:
    assert invoice.customer_id
    assert invoice.head.date
    return twins.Claim(
        key=key,
        line=invoice.head.line,
        content=twins.Content(invoice.customer_id, "invoice", invoice.head.date, amount_minor),
        lacking="external_reference" if invoice.number else None,
    )


async def _find_twins(job: Job[InvoiceRow], new: Sequence[Document], taken: set[UUID]) -> None:
    claims = [_claim(at, each, each.total) for at, each in enumerate(new)]
    found, numbers = await twins.match(job, _BOOKS, claims, taken), {}
    for at, order in found.items():
        each = new[at]
        each.id, each.stored = order["id"], True
        if each.number:
            numbers[order["id"]] = each.number
            job.journal.add("sales_order", order["id"], "updated")
            job.changed(each.head.line, order["name"], "number", None, each.number)
            each.updated = True
    await posting.set_external_references(job.tx, numbers)
    await _refuse_regrouped(job, [each for each in new if len(each.rows) > 1 and not each.stored])


async def _refuse_regrouped(job: Job[InvoiceRow], new: Sequence[Document]) -> None:
    """Without numbers each row was an invoice of its own, and one number cannot join them."""
    async for batch in job.batches(new, counted=False):
        contents = {_claim(0, each, sum(each.lines[:2])).content: each for each in batch}
        rows = await twins.equal(job.tx, _BOOKS, contents)
        bare = {
            r["id"]: r for r in rows if not r["external_reference"] and r["status"] == "confirmed"
        }
        for id in await twins.imported(job.tx, bare):
            each = contents[twins.content_of(bare[id])]
            if job.options.repeats != "new":
                cause = msg(
                    "This row was imported before with no number, as an invoice of its own. Undo "
                    "that import first."
                )
                job.problems.add(
                    each.head.line, "number", cause, new_records(msg("If it is another sale"))
                )


async def _refuse_lost_zeros(job: Job[InvoiceRow], new: Sequence[Document]) -> None:
    """A spreadsheet that opens and saves a CSV file turns 0012 into 12, which looks new."""
    stored = {(short, day): full for short, day, full in await job.tx.all(_WITH_ZEROS)}
    for invoice in new if stored else ():
        if full := stored.get((invoice.number, invoice.head.date)):
            cause = msg(
                "The books have {number} on the same day, so the spreadsheet has probably dropped "
                "its zeros. Put them back, or take the invoice's rows out.",
                number=show(full),
            )
            job.problems.add(invoice.head.line, "number", cause)
