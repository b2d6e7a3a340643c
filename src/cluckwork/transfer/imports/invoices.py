"""Importing invoices as history: confirmed orders that draw no stock and need no reasons."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import storing
from cluckwork.commerce.orders.pricing import Line, line_of, total_of
from cluckwork.commerce.payments import posting, receiving
from cluckwork.commerce.products import products
from cluckwork.core.text import name_key
from cluckwork.db.connection import Row
from cluckwork.production.units import Unit, units
from cluckwork.transfer.imports import books, keys, words
from cluckwork.transfer.imports.directory import Directory, Mention
from cluckwork.transfer.imports.invoice_columns import describes_products
from cluckwork.transfer.imports.invoice_matching import sort_out
from cluckwork.transfer.imports.invoice_rows import (
    Invoice,
    check_amount,
    check_head,
    check_paid_in_full,
    gather,
    parts_of,
)
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.rows import InvoiceRow
from cluckwork.transfer.reading.problems import bad_cell, blaming

NO_PRODUCT = "Invoice amount"

# Voided money counts, or a second run would bring back a payment that someone voided.
_EVER_APPLIED = """
    SELECT order_id, sum(amount_minor) FROM allocations
    WHERE farm_id = :farm AND order_id = ANY(:ids) GROUP BY order_id
"""


async def import_invoices(job: Job[InvoiceRow]) -> None:
    await _Invoices(job).run()


class _Invoices:
    def __init__(self, job: Job[InvoiceRow]) -> None:
        self.job, self.tx = job, job.tx
        self.customers = Directory(job, customers, namesakes=True)
        self.products = Directory(job, products, described=describes_products(job))
        self.units: dict[str, Unit] = {}
        self.accounts: dict[UUID, ledger.Account] = {}
        self.paid: list[tuple[posting.Unsaved, ledger.Debt]] = []

    async def run(self) -> None:
        job, tx = self.job, self.tx
        new, marked_paid = await sort_out(job, self.customers, await gather(job))
        await self._prepare(new, [id for _, _, id in marked_paid])
        async for batch in job.batches(marked_paid, counted=False):
            await self._catch_up(batch)
        # A customer at a time, so that each balance row is rewritten once and not in every batch.
        new.sort(key=lambda each: each.head.customer_id or each.head.customer or "")
        async for invoices in job.batches(new):
            orders = [(each, order) for each in invoices if (order := await self._order(each))]
            if not job.problems.lines:
                await self._store(orders)
            self.paid.clear()
        await books.settle(tx, self.accounts)
        if unpaid := sum(_says_paid_but_not_when(each.head) for each in new):
            job.summary.notes.append(
                f"Invoices marked paid with no paid date came in as owed: {unpaid:,}. "
                "Import their payments, or add a paid date column and import this file again."
            )

    async def _prepare(self, new: list[Invoice], payers: list[UUID]) -> None:
        await self.customers.add_missing(each.customer for each in new)
        mentions = {Mention(r.product_id, r.product): None for each in new for r in each.rows}
        await self.products.load(mentions)
        await self.products.add_missing(mentions)
        for unit in await units.load_all(self.tx):
            self.units.setdefault(name_key(f"{unit.name}s"), unit)
            self.units[name_key(unit.name)] = unit
        self.accounts = await books.lock(self.tx, {*self.customers.records, *payers})

    async def _order(self, invoice: Invoice) -> storing.Unsaved | None:
        job, tx, head = self.job, self.tx, invoice.head
        lines: list[Line] = []
        for row in filter(job.is_sound, invoice.rows):
            with job.problems.caught(row.line):
                lines += await self._lines(row)
        complete = all(map(job.is_sound, invoice.rows))
        if not job.is_sound(head):
            return None
        with job.problems.caught(head.line):
            check_head(invoice)
            with blaming("customer"):
                account = self.accounts[(await self.customers.require(invoice.customer))["id"]]
            with blaming("date"):
                day = tx.not_in_future(head.date, "The date")
            with blaming("due_date"):
                due = storing.due_date(tx, account, day, head.due_date)
            if not complete:
                return None
            id, total_minor = cast(UUID, invoice.id), total_of(lines)
            for row in invoice.rows:
                with job.problems.caught(row.line):
                    check_amount(tx, row, total_minor)
            debt = ledger.Debt(id, "this invoice", account.customer_id, day, due, total_minor)
            self._pay(head, debt, total_minor)
            return storing.Unsaved(
                account,
                day,
                head.due_date,
                lines,
                confirmed=True,
                note=head.note,
                external_reference=invoice.number,
                id=id,
            )
        return None

    async def _lines(self, row: InvoiceRow) -> list[Line]:
        parts = parts_of(self.tx, row)
        if not (row.product or row.product_id):
            return [Line(None, NO_PRODUCT, None, n, None, None, None, p or 0) for n, p in parts]
        with blaming("product"):
            product = await self.products.require(Mention(row.product_id, row.product))
        known = self.units.get(name_key(row.unit or ""))
        name, eggs = (known.name, known.eggs) if known else (row.unit, None)
        eggs = row.eggs_per_unit or eggs
        if name and product["unit"] and not eggs:
            raise bad_cell("unit", f'No unit is called "{name}". Check it, or add it first.')
        unit = cast(Row, {"name": name, "eggs": eggs}) if name and product["unit"] else None
        with blaming("unit_price"):
            lines = [line_of(product, quantity, unit, price) for quantity, price in parts]
        if name and not unit:  # The product has no unit, so the row's is kept as it stands.
            return [replace(line, unit=name, eggs_per_unit=eggs) for line in lines]
        return lines

    def _pay(
        self, head: InvoiceRow, debt: ledger.Debt, total_minor: int, earlier_minor: int = 0
    ) -> bool:
        """Queue the payment that the row tells of, less what the books know already."""
        if not (head.paid_date or head.amount_paid):
            return False
        check_paid_in_full(head)
        with blaming("paid_date"):
            day = self.tx.not_in_future(head.paid_date or debt.order_date, "The paid date")
        with blaming("amount_paid"):
            given_minor = self.tx.minor_units_or_none(head.amount_paid)
            amount_minor = (total_minor if given_minor is None else given_minor) - earlier_minor
            receiving.check_fits(self.tx, debt, amount_minor)
        if amount_minor > 0:
            account = self.accounts[debt.customer_id]
            method = words.method_of(head.method, self.job.summary.notes)
            entry = posting.Unsaved(account, "payment", day, amount_minor, method, debt.order_id)
            self.paid.append((entry, debt))
        return amount_minor > 0

    async def _catch_up(self, marked_paid: Sequence[tuple[Invoice, UUID, UUID]]) -> None:
        """Pay stored invoices that have gained a paid date since the file was last imported."""
        ids = [id for _, id, _ in marked_paid]
        orders = await books.orders(self.tx, [(id, None) for id in ids])  # Now under their locks.
        applied = {row[0]: int(row[1]) for row in await self.tx.all(_EVER_APPLIED, ids=ids)}
        for (invoice, id, _), order in zip(marked_paid, orders, strict=True):
            with self.job.problems.caught(invoice.head.line):
                if order and order["open_minor"]:
                    debt = books.debt_of(order)
                    paid = self._pay(invoice.head, debt, order["total_minor"], applied.get(id, 0))
                    self.job.summary.updated += paid
                    self.job.summary.unchanged -= paid
        await books.pay_orders(self.job, self.paid)
        self.paid.clear()

    async def _store(self, orders: list[tuple[Invoice, storing.Unsaved]]) -> None:
        job, tx = self.job, self.tx
        paid = {debt.order_id: entry.amount_minor for entry, debt in self.paid}
        for _, order in orders:
            order.prepaid_minor = paid.get(order.id, 0)
        await storing.insert(tx, [order for _, order in orders])
        await keys.remember(tx, {each.key: order.id for each, order in orders if each.key})
        for _, order in orders:
            total_minor = total_of(order.lines)
            shown = {
                "external_reference": order.external_reference,
                "customer_id": order.account.customer_id,
                "customer": order.account.name,
                "order_date": order.order_date,
                "status": "confirmed",
                "total": tx.money(total_minor),
            }
            tx.audit("sales_order", order.id, "created", after=shown)
            job.add_to_total("invoiced", total_minor)
        job.summary.created += len(orders)
        await books.pay_orders(job, self.paid, prepaid=True)


def _says_paid_but_not_when(head: InvoiceRow) -> bool:
    return head.status == "paid" and not (head.paid_date or head.amount_paid)
