"""Customers whose debts have just fallen overdue."""

from collections.abc import AsyncIterator

from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.messages import msg
from cluckwork.core.notices import MAX_NAMED, Notice, Watch, first_few, short
from cluckwork.core.transaction import Tx

NEWLY_DAYS = 7

_NEWLY_OVERDUE = f"""
    SELECT (SELECT name FROM customers WHERE farm_id = :farm AND id = customer_id), owed, customers
    FROM (SELECT customer_id, sum(open_minor) AS owed, count(*) OVER () AS customers FROM orders
          WHERE farm_id = :farm AND open_minor > 0
            AND due_date BETWEEN CAST(:today AS date) - {NEWLY_DAYS} AND CAST(:today AS date) - 1
          GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {MAX_NAMED}) d
"""


async def _newly_overdue(tx: Tx) -> AsyncIterator[Notice]:
    if rows := await tx.all(_NEWLY_OVERDUE):
        debts = [
            msg("{name} ({amount})", name=short(n), amount=tx.money(owed)) for n, owed, _ in rows
        ]
        text = msg("Fallen overdue in the last week: {debts}.", debts=first_few(debts, rows[0][2]))
        yield Notice("newly_overdue", text, "/owed?min_days_overdue=1")


NEWLY_OVERDUE = Watch(_newly_overdue, SALES_ACCESS)
