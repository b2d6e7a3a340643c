"""The tables of an accountant's pack that are read straight from the records."""

from cluckwork.commerce.receivables.statement import ALL_ENTRIES

_CUSTOMER = "LEFT JOIN customers c ON c.farm_id = :farm AND c.id = r.customer_id"
_SUPPLIER = "LEFT JOIN suppliers s ON s.farm_id = :farm AND s.id = r.supplier_id"

# A column named `x_minor` is the amount `x`.
SALES = f"""
    SELECT r.day AS date, r.kind, r.number, c.name AS customer, total - tax AS net_minor,
           tax AS tax_minor, total AS total_minor
    FROM (
        SELECT order_date AS day, id, 'invoice' AS kind, customer_id, total_minor AS total,
               tax_minor AS tax, coalesce(invoice_number, external_reference, reference) AS number
        FROM orders WHERE farm_id = :farm AND status = 'confirmed' AND NOT opening
        UNION ALL
        SELECT payment_date, id, kind, customer_id, -amount_minor, -tax_minor, number
        FROM payments WHERE farm_id = :farm AND kind = 'credit_note' AND status <> 'voided'
    ) r {_CUSTOMER} WHERE r.day BETWEEN :date_from AND :date_to ORDER BY r.day, r.id
"""
PURCHASES = f"""
    SELECT r.expense_date AS date, s.name AS supplier, s.tax_number AS supplier_tax_number,
           r.reference, k.name AS category, r.amount_minor - r.tax_minor AS net_minor,
           r.tax_percent, r.tax_minor, r.amount_minor AS total_minor, r.paid_by, r.due_date,
           r.spread_months
    FROM expenses r {_SUPPLIER}
    JOIN expense_categories k ON k.farm_id = :farm AND k.id = r.category_id
    WHERE r.farm_id = :farm AND r.status = 'recorded'
      AND r.expense_date BETWEEN :date_from AND :date_to ORDER BY r.expense_date, r.id
"""
RECEIVABLES = f"""
    SELECT c.name AS customer, r.owed_minor FROM (
        SELECT customer_id, sum(minor) AS owed_minor FROM {ALL_ENTRIES.format("")}
        WHERE day <= :date_to GROUP BY 1 HAVING sum(minor) <> 0) r {_CUSTOMER}
    ORDER BY r.owed_minor DESC, c.id
"""
PAYABLES = f"""
    SELECT s.name AS supplier, r.owed_minor FROM (
        SELECT supplier_id, sum(minor) AS owed_minor FROM (
            SELECT supplier_id, amount_minor AS minor FROM expenses
            WHERE farm_id = :farm AND status = 'recorded' AND paid_by IS NULL
              AND expense_date <= :date_to
            UNION ALL
            SELECT supplier_id, -amount_minor FROM supplier_payments
            WHERE farm_id = :farm AND status = 'recorded' AND payment_date <= :date_to) e
        GROUP BY 1 HAVING sum(minor) <> 0) r {_SUPPLIER}
    ORDER BY r.owed_minor DESC, s.id
"""
COLUMNS = {
    SALES: "date kind number customer net tax total",
    PURCHASES: "date supplier supplier_tax_number reference category net tax_percent tax total "
    "paid_by due_date spread_months",
    RECEIVABLES: "customer owed",
    PAYABLES: "supplier owed",
}
