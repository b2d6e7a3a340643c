"""Tax by rate over a period: on sales less credit notes, and on purchases."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from uuid import UUID

from cluckwork.commerce.tax_rates import tax_rates
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.inputs import Dates
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.periods import Period
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.costs.access import sees_costs
from cluckwork.costs.tax import purchases_by_rate

# Whatever part of a credit note was not taken back at a rate counts under no rate.
_SALES = """
    WITH notes AS (
        SELECT id, amount_minor - tax_minor AS net, tax_minor AS tax FROM payments
        WHERE farm_id = :farm AND kind = 'credit_note' AND status <> 'voided'
          AND payment_date BETWEEN :date_from AND :date_to),
    parts AS (
        SELECT t.* FROM notes JOIN credit_taxes t ON t.farm_id = :farm AND t.payment_id = notes.id
        WHERE t.tax_percent IS NOT NULL)
    SELECT tax_rate_id, tax_percent, sum(net), sum(tax) FROM (
        SELECT tax_rate_id, tax_percent, sum(net_minor) AS net, sum(tax_minor) AS tax
        FROM order_lines WHERE farm_id = :farm AND sold_on BETWEEN :date_from AND :date_to
        GROUP BY tax_rate_id, tax_percent
        UNION ALL SELECT tax_rate_id, tax_percent, -net_minor, -tax_minor FROM parts
        UNION ALL SELECT NULL, NULL, net_minor, tax_minor FROM parts
        UNION ALL SELECT NULL, NULL, -net, -tax FROM notes) amounts
    GROUP BY 1, 2 HAVING tax_percent IS NOT NULL OR sum(net) <> 0 OR sum(tax) <> 0 ORDER BY 2, 1
"""


@dataclass(slots=True)
class RateTotal:
    tax_rate: str | None
    percent: float | None  # Null for what had no rate, exempt customers' orders among it.
    net: Money
    tax: Money


@dataclass(slots=True)
class TaxSide:
    items: list[RateTotal]
    net: Money
    tax: Money


@dataclass(slots=True)
class TaxSummary:
    date_from: date
    date_to: date
    sales: TaxSide
    purchases: TaxSide | None  # Null, like `tax_due`, for a caller who may not see costs.
    tax_due: Money | None  # Negative when more was paid on purchases than charged on sales.


async def summarise(tx: Tx, query: Dates) -> TaxSummary:
    """Tax counts on the date of its invoice, credit note or expense, whenever that is paid."""
    tx.require(SALES_ACCESS, msg("see sales figures"))
    period = Period.asked(query, tx.today)
    names = {rate.id: rate.name for rate in await tax_rates.load_all(tx)}

    def side(rows: Iterable[tuple[UUID | None, Decimal | None, int, int]]) -> tuple[TaxSide, int]:
        items, net_minor, tax_minor = [], 0, 0
        for id, percent, net, tax in rows:
            shown = None if percent is None else float(percent)
            items.append(RateTotal(names[id] if id else None, shown, tx.money(net), tx.money(tax)))
            net_minor, tax_minor = net_minor + net, tax_minor + tax
        return TaxSide(items, tx.money(net_minor), tx.money(tax_minor)), tax_minor

    sold = await tx.all(_SALES, date_from=period.date_from, date_to=period.date_to)
    sales, charged = side((id, percent, int(net), int(tax)) for id, percent, net, tax in sold)
    summary = TaxSummary(
        date_from=period.date_from,
        date_to=period.date_to,
        sales=sales,
        purchases=None,
        tax_due=None,
    )
    if sees_costs(tx):
        summary.purchases, paid = side(
            await purchases_by_rate(tx, period.date_from, period.date_to)
        )
        summary.tax_due = tx.money(charged - paid)
    return summary


read = reports(summarise)
