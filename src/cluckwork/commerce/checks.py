"""The maintained figures, recomputed from the records themselves."""

from cluckwork.core.transaction import Tx
from cluckwork.production.checks import MOST_TOLD

_BALANCES = """
    WITH sold AS (
        SELECT customer_id, count(*) AS orders, sum(total_minor) AS total FROM orders
        WHERE farm_id = :farm AND status = 'confirmed' GROUP BY customer_id),
    money AS (
        SELECT customer_id, sum(amount_minor) FILTER (WHERE kind = 'payment') AS paid,
               sum(amount_minor) FILTER (WHERE kind = 'credit_note') AS credited,
               sum(amount_minor) FILTER (WHERE kind = 'refund') AS refunded
        FROM payments WHERE farm_id = :farm AND status = 'recorded' GROUP BY customer_id)
    SELECT c.name || ' (' || c.id || ')' FROM customers c
    LEFT JOIN balances b ON b.farm_id = c.farm_id AND b.customer_id = c.id
    LEFT JOIN sold s ON s.customer_id = c.id LEFT JOIN money m ON m.customer_id = c.id
    WHERE c.farm_id = :farm
      AND (b.confirmed_orders, b.confirmed_minor, b.paid_minor, b.credited_minor, b.refunded_minor)
          IS DISTINCT FROM (coalesce(s.orders, 0), coalesce(s.total, 0), coalesce(m.paid, 0),
                            coalesce(m.credited, 0), coalesce(m.refunded, 0))
"""
_TOTALS = """
    SELECT o.reference FROM orders o LEFT JOIN (
        SELECT order_id, sum(CAST(quantity AS numeric) * unit_price_minor) AS total,
               coalesce(sum(CAST(quantity AS bigint) * eggs_per_unit), 0) AS eggs,
               max(sold_on) AS sold_on
        FROM order_lines WHERE farm_id = :farm GROUP BY order_id) l ON l.order_id = o.id
    WHERE o.farm_id = :farm
      AND (o.total_minor, o.eggs, CASE o.status WHEN 'confirmed' THEN o.order_date END)
          IS DISTINCT FROM (l.total, l.eggs, l.sold_on)
"""
_OPEN = """
    SELECT o.reference FROM orders o LEFT JOIN (
        SELECT order_id, sum(amount_minor) AS applied FROM allocations
        WHERE farm_id = :farm AND NOT voided GROUP BY order_id) a ON a.order_id = o.id
    WHERE o.farm_id = :farm AND o.open_minor + coalesce(a.applied, 0)
          <> CASE o.status WHEN 'confirmed' THEN o.total_minor ELSE 0 END
"""
_UNAPPLIED = """
    SELECT CAST(p.id AS text) FROM payments p LEFT JOIN (
        SELECT id, sum(amount_minor) AS used FROM (
            SELECT payment_id AS id, amount_minor FROM allocations
            WHERE farm_id = :farm AND NOT voided
            UNION ALL SELECT payment_id, amount_minor FROM refund_allocations WHERE farm_id = :farm
            UNION ALL SELECT refund_id, amount_minor FROM refund_allocations WHERE farm_id = :farm
        ) uses GROUP BY id) u ON u.id = p.id
    WHERE p.farm_id = :farm AND p.unapplied_minor + coalesce(u.used, 0)
          <> CASE p.status WHEN 'recorded' THEN p.amount_minor ELSE 0 END
"""
# A past date's aging reads only these copies.
_COPIES = """
    SELECT CAST(p.id AS text) FROM allocations a
    JOIN orders o ON o.farm_id = a.farm_id AND o.id = a.order_id
    JOIN payments p ON p.farm_id = a.farm_id AND p.id = a.payment_id
    WHERE a.farm_id = :farm
      AND (a.customer_id, a.order_date, a.due_date, a.customer_id, a.payment_date)
          <> (o.customer_id, o.order_date, o.due_date, p.customer_id, p.payment_date)
    UNION
    SELECT CAST(p.id AS text) FROM refund_allocations a
    JOIN payments r ON r.farm_id = a.farm_id AND r.id = a.refund_id
    JOIN payments p ON p.farm_id = a.farm_id AND p.id = a.payment_id
    WHERE a.farm_id = :farm
      AND (a.customer_id, a.refund_date, a.customer_id, a.payment_date)
          <> (r.customer_id, r.payment_date, p.customer_id, p.payment_date)
"""
_UNSETTLED = """
    SELECT c.name || ' (' || c.id || ')' FROM customers c WHERE c.farm_id = :farm AND c.id IN (
        SELECT customer_id FROM payments WHERE farm_id = :farm AND unapplied_minor > 0
        INTERSECT SELECT customer_id FROM orders WHERE farm_id = :farm AND open_minor > 0)
"""
_CHECKS = {
    "The balance of {} differs from their orders and payments.": _BALANCES,
    "Order {} differs from its lines.": _TOTALS,
    "What is outstanding on {} differs from the money applied to it.": _OPEN,
    "Payment {} differs from its allocations.": _UNAPPLIED,
    "An allocation of payment {} has the wrong dates or customer.": _COPIES,
    "{} has both credit and an open order.": _UNSETTLED,
}


async def differences(tx: Tx) -> list[str]:
    return [
        finding.format(row[0])
        for finding, query in _CHECKS.items()
        for row in await tx.all(f"{query} ORDER BY 1 LIMIT {MOST_TOLD}")
    ]
