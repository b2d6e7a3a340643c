"""Telling a file's new payments from those that the books have, and storing them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.commerce.orders import finding
from cluckwork.commerce.payments import posting, records
from cluckwork.core import clock
from cluckwork.core.errors import Refusal
from cluckwork.core.messages import msg
from cluckwork.db.connection import Row
from cluckwork.transfer.imports import accounts, keys, twins
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.payments.columns import TOTAL_OF, PaymentRow
from cluckwork.transfer.imports.kinds.payments.posting import make_way, method_of, post
from cluckwork.transfer.imports.rows import (
    METHOD_OF,
)
from cluckwork.transfer.reading.cells import show
from cluckwork.transfer.reading.problems import Unique, bad_cell, blaming, needed

NEAR_DAYS = 3  # A bank books money a day or two after it was entered by hand.
_BOOKS = twins.Books(
    kind="payment",
    near_days=NEAR_DAYS,
    sql=f"""
        SELECT p.id, p.status, p.customer_id AS party, p.kind, p.payment_date AS day,
               p.amount_minor, p.reference, p.method, p.order_id,
               (SELECT name FROM customers WHERE farm_id = :farm AND id = p.customer_id) AS name
        FROM {twins.WANTED} JOIN payments p
          ON p.farm_id = :farm AND p.customer_id = wanted.party
         AND p.payment_date BETWEEN wanted.day - {NEAR_DAYS} AND wanted.day + {NEAR_DAYS}
         AND p.amount_minor = wanted.amount_minor AND NOT p.assumed
    """,
)


@dataclass(slots=True, kw_only=True)
class _New:
    row: PaymentRow
    id: UUID
    content: twins.Content
    order: tuple[UUID, str] | None  # Its id and number.


async def store(
    job: Job[Any], rows: Sequence[PaymentRow], buyers: accounts.Customers, *, replacing: bool = True
) -> Counter[str]:
    """Post the rows that the books lack, and return what all of them come to.

    Unless they are `replacing` the payments that an import assumed, they come on top of them.
    """
    figures: Counter[str] = Counter()
    identities, taken, new = Unique("id", msg("id")), set[UUID](), []
    void: list[_New] = []
    async for batch in job.batches(rows, counted=False):
        orders = await finding.find_many(job.tx, [_invoice_of(row) for row in batch])
        for row, order, stored in zip(batch, orders, await _stored(job, batch), strict=True):
            if row.never_happened():
                with suppress(Refusal):
                    if not stored:
                        void.append(await _new(buyers, row, order, _amount_of(job, row)))
                        continue
                job.leave_out(row, bool(stored and stored["status"] == "recorded"))
                continue
            with job.problems.caught(row.line):
                amount_minor = _amount_of(job, row)
                figures[TOTAL_OF[row.kind or "payment"]] += amount_minor
                if row.id:
                    identities.check(
                        row.line, keys.record_id(row.id) or _key(row, row.invoice or row.invoice_id)
                    )
                if stored:
                    _compare(job, buyers, row, stored, amount_minor)
                    taken.add(stored["id"])
                    job.summary.unchanged += 1
                else:
                    new.append(await _new(buyers, row, order, amount_minor))
    locked = await accounts.lock(job.tx, (each.content.party for each in new))
    found = await twins.match(
        job, _BOOKS, [_claim(job, at, each) for at, each in enumerate(new)], taken
    )
    job.summary.unchanged += len(found)
    taken.update(row["id"] for row in found.values())
    standing = await twins.equal(job.tx, _BOOKS, {each.content for each in void})
    contents = {
        twins.content_of(r) for r in standing if r["status"] == "recorded" and r["id"] not in taken
    }
    for each in void:
        job.leave_out(each.row, each.content in contents)
    coded = {
        at: each for at, each in enumerate(new) if each.row.id and not keys.record_id(each.row.id)
    }
    await keys.remember(
        job,
        {
            _key(each.row, each.row.invoice or each.row.invoice_id): found[at]["id"]
            if at in found
            else each.id
            for at, each in coded.items()
        },
    )
    new = [each for at, each in enumerate(new) if at not in found]
    if new and job.options.account:
        await money_accounts.find_active(job.tx, job.options.account)
    new.sort(key=lambda each: each.content.party)
    async for group in job.batches(new, by=lambda each: each.content.party):
        entries = [_entry(job, each, locked[each.content.party]) for each in group]
        if replacing:
            await make_way(job, entries)
        await post(
            job,
            entries,
            {each.id: each.row.line for each in group},
            {e.id: _code(e.row) for e in group},
        )
        for each, entry in zip(group, entries, strict=True):
            if replacing and job.shows(each.row.line):
                job.show(
                    each.row.line,
                    kind=entry.kind,
                    date=entry.payment_date,
                    customer=entry.account.name,
                    invoice=each.order and each.order[1],
                    amount=job.tx.money(entry.amount_minor),
                    method=entry.method,
                )
    job.summary.created += len(new)
    return figures


def _code(row: PaymentRow) -> str | None:
    """A spreadsheet may drop an id's zeros between two imports."""
    return row.id and row.id.lstrip("0")


def _key(row: PaymentRow, invoice: str | None) -> bytes:
    """Another program's id may cover several invoices, a row for each."""
    return keys.key_of(row.kind or "payment", _code(row), invoice)


async def _stored(job: Job[Any], rows: Sequence[PaymentRow]) -> list[Row | None]:
    """The payment that each row's id stands for, also if its invoice cell was empty before."""
    wanted = [
        [_key(row, row.invoice or row.invoice_id), _key(row, None)] if row.id else []
        for row in rows
    ]
    known = await keys.recall(job.tx, (key for pair in wanted for key in pair))
    ids = [
        next((known[key] for key in pair if key in known), keys.record_id(row.id))
        for row, pair in zip(rows, wanted, strict=True)
    ]
    found = await records.find_many(job.tx, list(filter(None, ids))) if any(ids) else []
    by_id = {row["id"]: row for row in found}
    return [by_id.get(id) for id in ids]


def _amount_of(job: Job[Any], row: PaymentRow) -> int:
    if row.date is None or row.amount is None:
        raise needed("amount" if row.date else "date")
    if row.status == "returned" and not row.returned_on:
        raise bad_cell("status", msg("A returned payment needs its day in a returned_on column."))
    if row.amount < 0 and row.kind in (None, "payment"):
        cause = msg(
            "{amount} is negative. If it is a refund or a credit note, say so in a column named "
            "kind.",
            amount=row.amount,
        )
        raise bad_cell("amount", cause)
    if not row.amount:
        raise bad_cell("amount", msg("It must be above zero."))
    with blaming("amount"):
        return job.tx.minor_units(abs(row.amount))


def _compare(
    job: Job[Any], buyers: accounts.Customers, row: PaymentRow, stored: Row, amount_minor: int
) -> None:
    said = (row.kind or "payment", row.date, amount_minor)
    same = said == (stored["kind"], stored["payment_date"], stored["amount_minor"])
    if not (job.seen_before or (same and buyers.could_be(row.payer, stored["customer_id"]))):
        cause = msg(
            "The books have this id with other details: {day}, {amount}. A payment is never "
            "edited. Take the row out, or give it another id.",
            day=stored["payment_date"],
            amount=job.tx.money(stored["amount_minor"]),
        )
        raise bad_cell("id", cause)


def _invoice_of(row: PaymentRow) -> tuple[UUID | None, str | None]:
    id = keys.record_id(row.invoice_id)
    return id, row.invoice or (None if id else row.invoice_id)


async def _new(
    buyers: accounts.Customers, row: PaymentRow, order: Row | None, amount_minor: int
) -> _New:
    if order:
        if not buyers.could_be(row.payer, order["customer_id"]):
            raise bad_cell(
                "customer", msg("That invoice belongs to {name}.", name=order["customer"])
            )
        customer_id = order["customer_id"]
    elif number := row.invoice or row.invoice_id:
        cause = msg(
            "There is no invoice {number}. Import the invoices first, or leave the cell empty to "
            "pay the customer's oldest ones.",
            number=show(number),
        )
        raise bad_cell("invoice" if row.invoice else "invoice_id", cause)
    elif any(row.payer):
        with blaming("customer"):
            customer_id = (await buyers.require(row.payer))["id"]
    else:
        raise bad_cell("customer", msg("It is empty. A payment needs a customer or an invoice."))
    assert row.date
    return _New(
        row=row,
        id=keys.record_id(row.id) or clock.new_id(),
        content=twins.Content(customer_id, row.kind or "payment", row.date, amount_minor),
        order=(order["id"], row.invoice or order["reference"]) if order else None,
    )


def _claim(job: Job[Any], at: int, new: _New) -> twins.Claim:
    row = new.row
    # The column of references may have been named as the ids, to tell equal payments apart.
    reference = row.id if job.is_mapped("id") and "reference" not in job.titles else None
    return twins.Claim(
        key=at,
        line=row.line,
        content=new.content,
        distinguishing={"reference": row.reference, "method": METHOD_OF.get(row.method)},
        identities={
            "order_id": new.order and new.order[0],
            "code": _code(row),
            "reference": reference,
        },
    )


def _entry(job: Job[Any], new: _New, account: ledger.Account) -> posting.Unsaved:
    row, kind = new.row, cast(records.Kind, new.content.kind)
    is_money = kind in ("payment", "refund")
    return posting.Unsaved(
        id=new.id,
        account=account,
        kind=kind,
        payment_date=new.content.day,
        amount_minor=new.content.amount_minor,
        method=method_of(job, row.method) if is_money else None,
        money_account=job.options.account,
        order_id=new.order[0] if new.order else None,
        # An export's invoice may have been corrected to less than was paid on it.
        keep_surplus=keys.record_id(row.id) is not None,
        reference=row.reference,
        note=row.note,
        reason=row.reason,
        assumed=row.assumed == "yes",
        returned_on=row.returned_on,
    )
