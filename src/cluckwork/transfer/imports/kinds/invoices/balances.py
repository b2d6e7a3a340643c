"""Invoices that arrive after a list of customers brought the same debts as opening balances."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.orders import finding
from cluckwork.commerce.payments import opening
from cluckwork.core.messages import msg
from cluckwork.db.connection import Row
from cluckwork.transfer.imports import erasing, journal
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.imports.kinds.invoices.documents import CREDITS, Document
from cluckwork.transfer.imports.options import new_records


async def replace(
    job: Job[InvoiceRow], accounts: Mapping[UUID, ledger.Account], new: Sequence[Document]
) -> None:
    """Put the invoices in place of a balance that they add up to, and ask about any other."""
    tx = job.tx
    existing = {row["id"]: row for row in await opening.existing(tx, accounts) if not row["credit"]}
    balances: dict[UUID | None, list[Row]] = defaultdict(list)
    as_of = {}
    for entry in await journal.about(tx, existing):
        if day := (entry["detail"] or {}).get("whole_balance_on"):
            row = existing[entry["record_id"]]
            balances[row["customer_id"]].append(row)
            as_of[row["customer_id"]] = day
    owed: Counter[UUID] = Counter()
    lines: dict[UUID, int] = {}
    for each in new if balances else ():
        if each.customer_id in as_of and str(each.head.date) <= as_of[each.customer_id]:
            assert each.customer_id
            owed[each.customer_id] += -each.owed if each.kind in CREDITS else each.owed
            lines.setdefault(each.customer_id, each.head.line)
    replaced = []
    for customer_id, line in lines.items() if job.options.repeats != "new" else ():
        name, rows = accounts[customer_id].name, balances[customer_id]
        balance = sum(row["amount_minor"] for row in rows)
        if owed[customer_id] == balance:
            replaced += [row["id"] for row in rows]
            job.changed(line, name, "opening_balance", tx.money(balance), None)
        elif owed[customer_id]:
            cause = msg(
                "{name} has an imported opening balance of {balance}, which may include the {owed} "
                "that is owed on these invoices. If it does, undo that import and repeat it "
                "without the balances.",
                name=name,
                balance=tx.money(balance),
                owed=tx.money(owed[customer_id]),
            )
            job.problems.add(line, "customer", cause, new_records(msg("If they are owed as well")))
    for order in filter(None, await finding.find_many(tx, [(id, None) for id in replaced])):
        was = erasing.Replaced(
            customer_id=order["customer_id"],
            day=order["order_date"],
            due_date=order["due_date"],
            amount_minor=order["total_minor"],
        )
        job.journal.add("sales_order", order["id"], "replaced", detail=was)
    await erasing.erase_orders(tx, replaced)
