"""Orders' stored amounts and invoice numbers, worked out again in SQL from their lines."""

from cluckwork.core.findings import found_by
from cluckwork.core.transaction import Tx

_TOTALS = """
    SELECT o.reference FROM orders o LEFT JOIN (
        SELECT order_id, sum(net_minor + tax_minor) AS total, sum(tax_minor) AS tax,
               coalesce(sum(eggs), 0) AS eggs, min(sold_on) AS sold_on,
               count(DISTINCT coalesce(sold_on, 'infinity')) AS days
        FROM order_lines WHERE farm_id = :farm GROUP BY order_id) l ON l.order_id = o.id
    WHERE o.farm_id = :farm AND CASE WHEN o.opening THEN l.order_id IS NOT NULL ELSE
        (o.total_minor, o.tax_minor, o.eggs, 1,
         CASE o.status WHEN 'confirmed' THEN o.order_date END)
        IS DISTINCT FROM (l.total, l.tax, l.eggs, l.days, l.sold_on) END
"""
_LINES = """
    SELECT DISTINCT o.reference
    FROM orders o JOIN order_lines l ON l.farm_id = o.farm_id AND l.order_id = o.id
    WHERE o.farm_id = :farm AND (
        l.eggs IS DISTINCT FROM round(l.quantity * l.eggs_per_unit)
        OR NOT l.stated AND round(l.quantity * l.unit_price_minor)
            <> l.net_minor + CASE WHEN o.tax_included THEN l.tax_minor ELSE 0 END)
"""
# Rounding half up in whole numbers, since a numeric division keeps only so many digits.
_TAX = """
    SELECT DISTINCT reference FROM (
        SELECT o.reference, sum(l.tax_minor) AS tax, coalesce(l.tax_percent, 0) AS percent,
               sum(l.net_minor + CASE WHEN o.tax_included THEN l.tax_minor ELSE 0 END) AS priced,
               100 + CASE WHEN o.tax_included THEN coalesce(l.tax_percent, 0) ELSE 0 END AS whole
        FROM orders o JOIN order_lines l ON l.farm_id = o.farm_id AND l.order_id = o.id
        WHERE o.farm_id = :farm AND NOT l.stated AND (l.tax_percent > 0 OR l.tax_minor <> 0)
        GROUP BY o.farm_id, o.id, l.tax_rate_id, l.tax_percent) rates
    WHERE tax <> div(2 * priced * percent + whole, 2 * whole)
"""
_NUMBERS = """
    SELECT given || ' of ' || last FROM (
        SELECT count(*) AS given,
               coalesce(max(CAST(split_part(invoice_number, '-', 2) AS integer)), 0) AS highest,
               coalesce((SELECT last FROM number_series
                         WHERE farm_id = :farm AND series = 'invoice'), 0) AS last
        FROM orders WHERE farm_id = :farm AND invoice_number IS NOT NULL) numbers
    WHERE given <> last OR highest <> last
"""
_CHECKS = {
    "Order {} differs from its lines.": _TOTALS,
    "Order {} differs from its lines' quantities and prices.": _LINES,
    "The tax on order {} differs from its rates.": _TAX,
    "The invoice numbers have a gap: {} are in use.": _NUMBERS,
}


async def differences(tx: Tx) -> list[str]:
    return await found_by(tx, _CHECKS)
