"""The tax on what the farm bought."""

from datetime import date
from decimal import Decimal
from uuid import UUID

from cluckwork.core.transaction import Tx

_BY_RATE = """
    SELECT tax_rate_id, tax_percent, sum(amount_minor - tax_minor), sum(tax_minor) FROM expenses
    WHERE farm_id = :farm AND status = 'recorded' AND expense_date BETWEEN :date_from AND :date_to
    GROUP BY 1, 2 ORDER BY 2, 1
"""


async def purchases_by_rate(
    tx: Tx, date_from: date, date_to: date
) -> list[tuple[UUID | None, Decimal | None, int, int]]:
    """Each rate's id, percent, net and tax, less suppliers' credits.

    Tax counts on the expense's date, however its cost is spread. Expenses that name no rate come
    last, with any tax that they state.
    """
    rows = await tx.all(_BY_RATE, date_from=date_from, date_to=date_to)
    return [(id, percent, int(net), int(tax)) for id, percent, net, tax in rows]
