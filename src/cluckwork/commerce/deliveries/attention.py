"""What is to be delivered, and what stands in its way."""

from collections.abc import AsyncIterator

from cluckwork.commerce.deliveries import drafting, records, rounds, standing_prices
from cluckwork.core.access import SALES_FLOW
from cluckwork.core.messages import msg, plural_msg
from cluckwork.core.notices import MAX_NAMED, Notice, Watch, first_few, short
from cluckwork.core.transaction import Tx

_DRAFTS = f"""
    SELECT (SELECT name FROM customers WHERE farm_id = :farm AND id = customer_id), count FROM (
        SELECT customer_id, count(*) OVER () FROM orders
        WHERE farm_id = :farm AND status = 'draft' AND order_date {{}} :today
        ORDER BY order_date, id LIMIT {MAX_NAMED}) drafts
"""


async def _deliveries(tx: Tx) -> AsyncIterator[Notice]:
    if due := await tx.all(_DRAFTS.format("=")):
        text = plural_msg(
            "{count} delivery is due today: {customers}.",
            "{count} deliveries are due today: {customers}.",
            due[0]["count"],
            customers=first_few([short(name) for name, _ in due], due[0]["count"]),
        )
        yield Notice("deliveries", text, "/deliveries")
    if late := await tx.all(_DRAFTS.format("<")):
        text = plural_msg(
            "{count} delivery is late or was not recorded: {customers}.",
            "{count} deliveries are late or were not recorded: {customers}.",
            late[0]["count"],
            customers=first_few([short(name) for name, _ in late], late[0]["count"]),
        )
        yield Notice("late_deliveries", text, "/deliveries?late=true")
    if due and (lacking := await rounds.shortages(tx, tx.today, tx.today)):
        eggs = [msg("{eggs} {grade}", eggs=each.short, grade=short(each.grade)) for each in lacking]
        text = msg("Today's deliveries are short of eggs: {eggs}.", eggs=first_few(eggs))
        yield Notice("shortage", text, "/deliveries", urgent=True)


async def _unsellable(tx: Tx) -> AsyncIterator[Notice]:
    if not (rows := await drafting.unfinished(tx)):
        return
    due = [(row, records.due_days(row, tx.today, drafting.last_day(tx))[:1]) for row in rows]
    lines, priced = await records.lines_of(tx, rows), await standing_prices.lines_by_day(tx, due)
    if lacking := [
        row for row, days in due if days and len(priced[row["id"]][days[0]]) < len(lines[row["id"]])
    ]:
        text = msg(
            "Goods that are archived or have no price are left off the standing orders of "
            "{customers}.",
            customers=first_few([short(row["customer"]) for row in lacking]),
        )
        yield Notice("standing_orders", text, f"/standing-orders/{lacking[0]['id']}")


DELIVERIES = Watch(_deliveries, SALES_FLOW)
UNSELLABLE = Watch(_unsellable, SALES_FLOW)
