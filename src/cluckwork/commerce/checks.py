"""The maintained figures of customers' accounts, recomputed from the records themselves."""

from cluckwork.commerce.receivables.statement import ALL_ENTRIES
from cluckwork.core.findings import found_by
from cluckwork.core.transaction import Tx

_BALANCES = f"""
    SELECT c.name || ' (' || c.id || ')' FROM customers c
    LEFT JOIN balances b ON b.farm_id = c.farm_id AND b.customer_id = c.id
    LEFT JOIN (
        SELECT customer_id, ARRAY[
            count(*) FILTER (WHERE kind = 'order'),
            sum(CASE kind WHEN 'order' THEN minor ELSE 0 END),
            sum(CASE kind WHEN 'opening_balance' THEN minor ELSE 0 END),
            sum(CASE kind WHEN 'payment' THEN -minor ELSE 0 END),
            sum(CASE kind WHEN 'returned_payment' THEN minor ELSE 0 END),
            sum(CASE kind WHEN 'credit_note' THEN -minor ELSE 0 END),
            sum(CASE kind WHEN 'write_off' THEN -minor ELSE 0 END),
            sum(CASE kind WHEN 'refund' THEN minor ELSE 0 END)] AS sums
        FROM {ALL_ENTRIES.format("")} GROUP BY customer_id) e ON e.customer_id = c.id
    WHERE c.farm_id = :farm AND CASE WHEN c.merged_into IS NULL
        THEN CAST(ARRAY[b.confirmed_orders, b.confirmed_minor, b.opening_minor, b.paid_minor,
                        b.returned_minor, b.credited_minor, b.written_off_minor, b.refunded_minor]
                  AS numeric[]) <> coalesce(e.sums, '{{0,0,0,0,0,0,0,0}}')
        ELSE e.sums IS NOT NULL END
"""
_TAKINGS = """
    SELECT replace(coalesce(method, kind), '_', ' ') FROM (
        SELECT kind, method, status, amount_minor FROM payment_totals WHERE farm_id = :farm
        UNION ALL
        SELECT kind, method, status, -amount_minor FROM payments
        WHERE farm_id = :farm AND status <> 'voided') both_sides
    GROUP BY kind, method, status HAVING sum(amount_minor) <> 0
"""
_APPLIED = """(
    SELECT {0} AS id, sum(amount_minor) AS minor FROM allocations
    WHERE farm_id = :farm AND NOT voided GROUP BY {0})
"""
_OPEN = f"""
    SELECT o.reference FROM orders o LEFT JOIN {_APPLIED.format("debt_id")} a USING (id)
    WHERE o.farm_id = :farm AND o.open_minor + coalesce(a.minor, 0)
          <> CASE o.status WHEN 'confirmed' THEN o.total_minor ELSE 0 END
"""
_UNAPPLIED = f"""
    SELECT CAST(p.id AS text) FROM payments p
    LEFT JOIN {_APPLIED.format("payment_id")} spent USING (id)
    LEFT JOIN {_APPLIED.format("debt_id")} taken USING (id)
    WHERE p.farm_id = :farm AND (
        p.unapplied_minor + p.open_minor
            + coalesce(CASE p.kind WHEN 'refund' THEN taken.minor ELSE spent.minor END, 0)
            <> CASE p.status WHEN 'voided' THEN 0 ELSE p.amount_minor END
        OR (p.status = 'returned') <> (p.returned_on IS NOT NULL)
        OR p.returned_on IS NOT NULL AND taken.minor IS DISTINCT FROM p.amount_minor)
"""
# A past date's aging reads only these copies.
_COPIES = """
    SELECT DISTINCT CAST(p.id AS text) FROM allocations a
    JOIN payments p ON p.farm_id = a.farm_id AND p.id = a.payment_id
    LEFT JOIN (
        SELECT id, customer_id, order_date AS day, due_date FROM orders WHERE farm_id = :farm
        UNION ALL
        SELECT id, customer_id, coalesce(returned_on, payment_date),
               coalesce(returned_on, payment_date)
        FROM payments WHERE farm_id = :farm AND (kind = 'refund' OR returned_on IS NOT NULL)
    ) d ON d.id = a.debt_id
    WHERE a.farm_id = :farm AND NOT a.voided AND (
        (a.customer_id, a.debt_date, a.due_date, a.customer_id, a.payment_date)
            IS DISTINCT FROM (d.customer_id, d.day, d.due_date, p.customer_id, p.payment_date)
        OR a.named AND a.debt_id IS DISTINCT FROM p.order_id)
"""
_CREDIT_TAXES = """
    SELECT coalesce(p.number, CAST(p.id AS text)) FROM payments p LEFT JOIN (
        SELECT payment_id AS id, sum(net_minor) AS net, sum(tax_minor) AS tax FROM credit_taxes
        WHERE farm_id = :farm GROUP BY payment_id) t USING (id)
    WHERE p.farm_id = :farm AND p.kind = 'credit_note' AND p.status <> 'voided'
      AND (p.tax_minor <> coalesce(t.tax, 0) OR t.net + t.tax > p.amount_minor)
"""
_OVER_RETURNED = """
    SELECT DISTINCT o.reference FROM (
        SELECT c.order_id, c.order_position AS position, sum(c.quantity) AS quantity
        FROM credit_lines c JOIN payments p ON p.farm_id = c.farm_id AND p.id = c.payment_id
        WHERE c.farm_id = :farm AND p.status <> 'voided' GROUP BY 1, 2) r
    JOIN orders o ON o.farm_id = :farm AND o.id = r.order_id
    LEFT JOIN order_lines l
        ON l.farm_id = :farm AND l.order_id = r.order_id AND l.position = r.position
    WHERE o.status <> 'confirmed' OR r.quantity > coalesce(l.eggs, l.quantity, 0)
"""
# Version 0.1.0 left credit notes standing when it voided their order, and those have no number.
_OF_VOIDED_ORDERS = """
    SELECT coalesce(p.number, CAST(p.id AS text)) FROM payments p
    JOIN orders o ON o.farm_id = p.farm_id AND o.id = p.order_id
    WHERE p.farm_id = :farm AND p.status <> 'voided' AND o.status = 'voided'
      AND (p.number IS NOT NULL OR p.kind = 'write_off')
"""
_NUMBERS = """
    SELECT issued FROM (
        SELECT count(number) AS issued FROM payments WHERE farm_id = :farm AND number IS NOT NULL) n
    WHERE issued <> coalesce(
        (SELECT last FROM number_series WHERE farm_id = :farm AND series = 'credit_note'), 0)
"""
_CHECKS = {
    "The balance of {} differs from their orders and payments.": _BALANCES,
    "The all-time total for {} differs from the payments.": _TAKINGS,
    "What is outstanding on {} differs from the money applied to it.": _OPEN,
    "Payment {} differs from its allocations.": _UNAPPLIED,
    "An allocation of payment {} has the wrong dates or customer.": _COPIES,
    "Credit note {} differs from its parts by tax rate.": _CREDIT_TAXES,
    "More has come back from {} than was bought.": _OVER_RETURNED,
    "{} still stands, though its order is voided.": _OF_VOIDED_ORDERS,
    "The {} numbered credit notes do not fill their series.": _NUMBERS,
}


async def differences(tx: Tx) -> list[str]:
    return await found_by(tx, _CHECKS)
