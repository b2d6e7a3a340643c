"""Importing payments, credit notes and refunds.

The order of a file's rows must not matter, so money is placed in steps: payments on the invoices
that they name, then refunds, then credit notes on theirs, then all the rest by due date.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.customers import customers
from cluckwork.commerce.payments import credit_notes, posting, receiving, refunds
from cluckwork.core import clock
from cluckwork.core.text import name_key
from cluckwork.db.connection import Row
from cluckwork.transfer.imports import books, keys, words
from cluckwork.transfer.imports.directory import Directory, Mention
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.rows import PaymentRow
from cluckwork.transfer.reading.cells import show
from cluckwork.transfer.reading.problems import Unique, bad_cell, blaming

_STORED = """
    SELECT id, kind, payment_date, amount_minor, customer_id, status, method, reference
    FROM payments
    WHERE farm_id = :farm AND id = ANY(:ids)
"""
_UNAPPLIED = "SELECT unapplied_minor FROM payments WHERE farm_id = :farm AND id = :id"


@dataclass(slots=True)
class _New:
    row: PaymentRow
    id: UUID
    key: bytes | None  # None when the id is the file's own.
    customer_id: UUID
    order_id: UUID | None


async def import_payments(job: Job[PaymentRow]) -> None:
    await _Payments(job).run()


class _Payments:
    def __init__(self, job: Job[PaymentRow]) -> None:
        self.job, self.tx = job, job.tx
        self.customers = Directory(job, customers, namesakes=True)
        self.occurrences = keys.Occurrences()
        self.identities = Unique("id", "id.")
        self.accounts: dict[UUID, ledger.Account] = {}
        self.refunds: list[tuple[int, posting.Unsaved]] = []
        self.notes_on_orders: list[posting.Unsaved] = []

    async def run(self) -> None:
        job, tx = self.job, self.tx
        rows = list(filter(job.is_sound, job.rows))
        await self.customers.load(Mention(row.customer_id, row.customer) for row in rows)
        new: list[_New] = []
        async for batch in job.batches(rows, counted=False):
            new += await self._sort_out(batch)
        self.accounts = await books.lock(tx, {each.customer_id for each in new})
        new.sort(key=lambda each: each.customer_id)  # Each balance row is then rewritten once.
        async for entries in job.batches(new):
            await self._store(entries)
        for line, refund in sorted(self.refunds, key=lambda each: each[1].payment_date):
            with job.problems.caught(line), blaming("amount"):
                await refunds.pay_out(tx, refund)
                books.add_to_totals(job, refund)
        for note in self.notes_on_orders:
            await self._apply_to_its_order(note)
        await books.settle(tx, self.accounts)
        job.summary.created = len(new)

    async def _sort_out(self, rows: Sequence[PaymentRow]) -> list[_New]:
        """The rows that the books do not have yet, with whose money they are."""
        identities = [self._identity(row) for row in rows]
        known = await keys.recall(self.tx, (each for each in identities if isinstance(each, bytes)))
        ids = [known.get(each) if isinstance(each, bytes) else each for each in identities]
        stored = {each["id"]: each for each in await self.tx.all(_STORED, ids=ids)}
        orders = await books.orders(self.tx, [_invoice_of(row) for row in rows])
        new = []
        for row, identity, id, order in zip(rows, identities, ids, orders, strict=True):
            if row.never_happened():
                self.job.leave_out(row, id in stored and stored[id]["status"] == "recorded")
                continue
            with self.job.problems.caught(row.line):
                for field in ("date", "amount"):
                    if getattr(row, field) is None:
                        raise bad_cell(field, f"It is empty. A payment needs its {field}.")
                self.identities.check(row.line, identity)
                if id in stored:
                    self._compare(row, stored[id])
                    self.job.summary.unchanged += 1
                    continue
                key = identity if isinstance(identity, bytes) else None
                payer = await self._payer(row, order)
                order_id = order["id"] if order and row.kind != "refund" else None
                new.append(_New(row, id or clock.new_id(), key, payer, order_id))
        return new

    def _identity(self, row: PaymentRow) -> UUID | bytes:
        invoice, kind = row.invoice or row.invoice_id, row.kind or "payment"
        if row.id:  # Another program's id may cover several invoices, a row for each.
            code = row.id.lstrip("0")  # A spreadsheet may drop the zeros between two imports.
            return keys.record_id(row.id) or keys.key_of(kind, code, invoice)
        payer = None if invoice else name_key(row.customer_id or row.customer or "")
        return self.occurrences.key_of(kind, invoice, payer, row.date, row.amount)

    def _compare(self, row: PaymentRow, stored: Row) -> None:
        payer = Mention(row.customer_id, row.customer)
        references = {row.reference, stored["reference"]} - {None, ""}
        methods = {words.METHODS.get(row.method or ""), stored["method"]} - {None, "other"}
        if not row.id and max(len(references), len(methods)) > 1:
            raise bad_cell(
                "reference" if len(references) > 1 else "method",
                "A payment that differs only in this was imported before. If it is the same one, "
                "take the row out. If it is another, give it an id, as with --map id=COLUMN.",
            )
        if row.id and (
            (row.kind or "payment", row.date) != (stored["kind"], stored["payment_date"])
            or self.tx.minor_units_or_none(row.amount) != stored["amount_minor"]
            or not self.customers.could_be(payer, stored["customer_id"])
        ):
            raise bad_cell(
                "id",
                f"The books have this id with other details: {stored['payment_date']}, "
                f"{self.tx.money(stored['amount_minor'])}. A payment is never edited. "
                "Take the row out, or give it another id.",
            )

    async def _payer(self, row: PaymentRow, order: Row | None) -> UUID:
        payer = Mention(row.customer_id, row.customer)
        if order:
            if not self.customers.could_be(payer, order["customer_id"]):
                raise bad_cell("customer", f"That invoice belongs to {order['customer']}.")
            return cast(UUID, order["customer_id"])
        if named := row.invoice or row.invoice_id:
            raise bad_cell(
                "invoice" if row.invoice else "invoice_id",
                f"There is no invoice {show(named)}. Import the invoices first, or leave the "
                "cell empty to pay the customer's oldest ones.",
            )
        if not any(payer):
            raise bad_cell("customer", "It is empty. A payment needs a customer or an invoice.")
        with blaming("customer"):
            return cast(UUID, (await self.customers.require(payer))["id"])

    async def _store(self, batch: Sequence[_New]) -> None:
        job, tx = self.job, self.tx
        # Read again, now that their customers are locked and earlier batches are applied.
        orders = await books.orders(tx, [(each.order_id, None) for each in batch])
        debts = {order["id"]: books.debt_of(order) for order in orders if order}
        on_orders, on_accounts = [], []
        for new, order in zip(batch, orders, strict=True):
            with job.problems.caught(new.row.line), blaming("amount"):
                entry = self._entry(new)
                if order and order["status"] != "confirmed":
                    with blaming("invoice"):  # The shared check, for its refusal.
                        await posting.lock_account(tx, None, order["id"])
                if entry.kind == "refund":
                    self.refunds.append((new.row.line, entry))
                elif order is None:
                    on_accounts.append(entry)
                elif entry.kind == "credit_note":
                    await credit_notes.check_within_order(tx, order, entry.amount_minor)
                    await books.record(job, [entry])
                    self.notes_on_orders.append(entry)
                else:
                    debt = debts[order["id"]]
                    receiving.check_fits(tx, debt, entry.amount_minor)
                    on_orders.append((entry, replace(debt)))
                    debt.open_minor -= entry.amount_minor
        await books.pay_orders(job, on_orders)
        await books.record(job, on_accounts)
        await keys.remember(tx, {each.key: each.id for each in batch if each.key})

    def _entry(self, new: _New) -> posting.Unsaved:
        row, kind = new.row, new.row.kind or "payment"
        assert row.amount
        with blaming("date"):
            day = self.tx.not_in_future(row.date, "The date")
        notes = self.job.summary.notes
        return posting.Unsaved(
            self.accounts[new.customer_id],
            kind,
            day,
            self.tx.minor_units(row.amount),
            None if kind == "credit_note" else words.method_of(row.method, notes),
            new.order_id,
            row.reference,
            row.note,
            row.reason,
            new.id,
        )

    async def _apply_to_its_order(self, note: posting.Unsaved) -> None:
        left = await self.tx.value(_UNAPPLIED, id=note.id)
        (order,) = await books.orders(self.tx, [(note.order_id, None)])
        assert order
        credit = replace(note.credit(), unapplied_minor=left)
        await ledger.apply(self.tx, ledger.match([credit], [books.debt_of(order)]))


def _invoice_of(row: PaymentRow) -> tuple[UUID | None, str | None]:
    id = keys.record_id(row.invoice_id)
    return id, row.invoice or (None if id else row.invoice_id)
