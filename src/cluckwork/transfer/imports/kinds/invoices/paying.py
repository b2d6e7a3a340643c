"""The payments that a file's invoices tell of, less those that the books know already."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.payments import posting
from cluckwork.commerce.payments.records import Kind
from cluckwork.core.messages import msg
from cluckwork.db.connection import Row
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.invoices import settlement
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.imports.kinds.invoices.documents import Document
from cluckwork.transfer.imports.kinds.payments import posting as payments
from cluckwork.transfer.reading.problems import bad_cell

# A payment that named the order counts even if it was voided, or importing again would undo that.
_KNOWN = """
    SELECT o.id, o.open_minor, named.*, loose.*,
           (SELECT max(paid_minor) FROM import_records
            WHERE farm_id = :farm AND record_id = o.id) AS said_minor
    FROM orders o,
    LATERAL (SELECT coalesce(sum(amount_minor) FILTER (WHERE kind = 'payment'), 0) AS named_minor,
                    coalesce(sum(amount_minor) FILTER (WHERE assumed AND status = 'recorded'), 0)
                        AS assumed_minor,
                    coalesce(sum(amount_minor) FILTER (WHERE kind = 'write_off'), 0) AS lost_minor
             FROM payments WHERE farm_id = :farm AND order_id = o.id) named,
    LATERAL (SELECT coalesce(sum(a.amount_minor) FILTER (
                        WHERE p.kind = 'payment' AND p.order_id IS DISTINCT FROM o.id), 0)
                        AS loose_minor,
                    coalesce(sum(a.amount_minor) FILTER (WHERE p.kind <> 'payment'), 0)
                        AS credited_minor
             FROM allocations a JOIN payments p ON p.farm_id = a.farm_id AND p.id = a.payment_id
             WHERE a.farm_id = :farm AND a.debt_id = o.id AND NOT a.voided) loose
    WHERE o.farm_id = :farm AND o.id = ANY(:ids) AND o.status = 'confirmed'
"""
_WAITING = """
    SELECT id, customer_id, payment_date, amount_minor, unapplied_minor FROM payments
    WHERE farm_id = :farm AND customer_id = ANY(:ids) AND kind = 'payment' AND unapplied_minor > 0
    ORDER BY payment_date, id
"""


class Paying:
    def __init__(self, job: Job[InvoiceRow], accounts: Mapping[UUID, ledger.Account]) -> None:
        self._job, self._accounts = job, accounts
        self._waiting: dict[UUID | None, list[dict[str, Any]]] = defaultdict(list)
        self._entries: list[posting.Unsaved] = []
        self._lines: dict[UUID, int] = {}

    async def load(self) -> None:
        """Payments that came before their invoices wait as credit, and are not made again."""
        in_credit = [id for id, account in self._accounts.items() if account.outstanding_minor < 0]
        for row in await self._job.tx.all(_WAITING, ids=in_credit) if in_credit else ():
            self._waiting[row["customer_id"]].append(dict(row))

    def pay_new(self, invoice: Document) -> bool:
        """Says whether its own entries settle all of it."""
        settlement.unexplained(self._job, invoice)
        head, left = invoice.head, invoice.paid or 0
        for row in self._waiting.get(invoice.customer_id, ()) if left else ():
            same = (row["payment_date"], row["amount_minor"]) == (head.paid_date, left)
            if (same if head.paid_date else row["payment_date"] >= head.date) and (
                part := min(left, row["unapplied_minor"])
            ):
                left, row["unapplied_minor"] = left - part, row["unapplied_minor"] - part
                text = msg(
                    "{amount} of it is the payment of {day} that the books already have.",
                    amount=self._job.tx.money(part),
                    day=row["payment_date"],
                )
                self._job.matched(head.line, text)
        self._add(invoice, "payment", left)
        self._add(invoice, "write_off", invoice.written_off)
        return left + invoice.written_off == invoice.total

    async def catch_up(self, invoices: Sequence[Document]) -> None:
        """Pay stored invoices that the file now shows as paid, or now has a paid date for."""
        job = self._job
        known = {
            row["id"]: row for row in await job.tx.all(_KNOWN, ids=[each.id for each in invoices])
        }
        dated = []
        for invoice in invoices:
            if order := known.get(invoice.id):
                with job.problems.caught(invoice.head.line):
                    start = len(self._entries)
                    redated = self._catch_up(invoice, order)
                    dated += self._entries[start:] if redated else []
        await payments.make_way(job, [entry for entry in dated if entry.kind == "payment"])
        await self.post()

    def _catch_up(self, invoice: Document, order: Row) -> bool:
        """Says whether its payment takes the place of an assumed one."""
        job, said = self._job, invoice.paid or 0
        settlement.unexplained(job, invoice, int(order["credited_minor"]))
        had = max(int(order["named_minor"] + order["loose_minor"]), order["said_minor"] or 0)
        assumed = int(order["assumed_minor"]) if invoice.head.paid_date else 0
        lost = min(max(invoice.written_off - int(order["lost_minor"]), 0), order["open_minor"])
        room = order["open_minor"] - lost
        more = max(said - had, 0)
        if more > room and not invoice.has_balance:
            cause = msg(
                "The file has {paid} paid, but after what the books have credited only {room} "
                "could be.",
                paid=job.tx.money(said),
                room=job.tx.money(had + room),
            )
            raise bad_cell("amount_paid", cause)
        if invoice.has_balance:
            more = max(min(more, room - invoice.owed), 0)
        assumed *= not more  # The date is then that of the rest, and says nothing of this part.
        if more or assumed or lost:
            self._add(invoice, "payment", more + assumed)
            self._add(invoice, "write_off", lost)
            invoice.updated = True
            job.journal.add("sales_order", order["id"], "matched", paid_minor=said)
            name, money = invoice.number or str(invoice.head.date), job.tx.money
            if more or lost:
                job.changed(
                    invoice.head.line,
                    name,
                    "outstanding",
                    money(order["open_minor"]),
                    money(room - more),
                )
            if assumed:
                job.changed(invoice.head.line, name, "paid_date", None, invoice.head.paid_date)
        return bool(assumed)

    def _add(self, invoice: Document, kind: Kind, amount_minor: int) -> None:
        if not amount_minor:
            return
        head, is_money = invoice.head, kind == "payment"
        assert head.date
        assert invoice.customer_id
        if head.paid_date and head.paid_date > self._job.tx.today:
            with self._job.problems.caught(head.line, "paid_date"):
                self._job.tx.not_in_future(head.paid_date, "paid_date")
            return
        entry = posting.Unsaved(
            account=self._accounts[invoice.customer_id],
            kind=kind,
            payment_date=head.paid_date or head.date,
            amount_minor=amount_minor,
            method=payments.method_of(self._job, head.method) if is_money else None,
            money_account=self._job.options.account,
            order_id=invoice.id,
            assumed=is_money and not head.paid_date,
        )
        self._entries.append(entry)
        self._lines[entry.id] = head.line
        if entry.assumed:
            self._job.note(_ASSUMED)

    async def post(self) -> None:
        if not self._job.problems.lines:
            await payments.post(self._job, self._entries, self._lines, action="came_along")
        self._entries, self._lines = [], {}


_ASSUMED = msg(
    "Money that the file shows as paid with no date is assumed to have been paid on its "
    "invoice's date. A file of the real payments will replace it."
)
