"""Bills that are falling due, and supplies that are running low."""

from collections.abc import AsyncIterator
from datetime import timedelta

from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, PRODUCTION_WRITE
from cluckwork.core.messages import msg, plural_msg
from cluckwork.core.notices import MAX_NAMED, Notice, Watch, first_few, short
from cluckwork.core.transaction import Tx
from cluckwork.costs import store_report
from cluckwork.costs.expenses import records

BILL_NOTICE_DAYS = 7


async def _bills(tx: Tx) -> AsyncIterator[Notice]:
    by = tx.today + timedelta(BILL_NOTICE_DAYS)
    due = await records.listed(tx, records.ExpenseQuery(due_by=by, limit=MAX_NAMED))
    bills = [
        msg(
            "{name} ({amount} on {day})",
            name=short(bill.supplier or bill.category),
            amount=bill.outstanding,
            day=bill.due_date,
        )
        for bill in due.items
    ]
    if bills:
        text = msg(
            "Bills of {total} are due within a week, or overdue: {bills}.",
            total=due.totals.outstanding,
            bills=first_few(bills, due.totals.count),
        )
        yield Notice("bills_due", text, f"/expenses?due_by={by}", due.totals.overdue != tx.money(0))


async def _supplies(tx: Tx) -> AsyncIterator[Notice]:
    store = await store_report.listed(tx, store_report.StoreQuery(limit=100))
    low = [
        plural_msg(
            "{name} ({count} day left)",
            "{name} ({count} days left)",
            each.days_left or 0,
            name=short(each.supply),
        )
        for each in store.items
        if each.running_low
    ]
    if low:
        yield Notice(
            "low_supplies", msg("Running low: {names}.", names=first_few(low)), "/supplies", True
        )


BILLS = Watch(_bills, ADMIN_ONLY, COSTS_READ)
SUPPLIES = Watch(_supplies, PRODUCTION_WRITE)
