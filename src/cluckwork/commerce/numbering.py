"""Invoice and credit note numbers, with no gaps.

A Postgres sequence would skip a number at every rollback, and each dry run is one. A series is a
row instead, locked until the transaction ends: after customers' balances, and before stock.
"""

from typing import Literal

from cluckwork.core.transaction import Tx

Series = Literal["invoice", "credit_note"]

# SQL for the number by which a customer knows the order `o`. An imported one is typed text.
ORDER_NUMBER = "coalesce(o.invoice_number, o.external_reference, o.reference)"

_PREFIXES: dict[Series, str] = {"invoice": "INV", "credit_note": "CN"}
_TAKE = """
    INSERT INTO number_series AS s (farm_id, series, last) VALUES (:farm, :series, :count)
    ON CONFLICT (farm_id, series) DO UPDATE SET last = s.last + excluded.last RETURNING last
"""


def written(series: Series, number: int) -> str:
    return f"{_PREFIXES[series]}-{number:05}"


async def take(tx: Tx, series: Series, count: int = 1) -> list[str]:
    if not count:
        return []
    last = await tx.value(_TAKE, series=series, count=count)
    return [written(series, number) for number in range(last - count + 1, last + 1)]
