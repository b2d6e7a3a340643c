"""The debits and credits of each kind of record. A debit is positive."""

from cluckwork.commerce.cashbook.balances import EXPECTED_AT_COUNT

_NONE = "CAST(NULL AS uuid)"


def _with_sides(query: str, *sides: tuple[str, str] | tuple[str, str, str]) -> str:
    """Each is an account, an amount and, for a money account or a category, its id."""
    rows = (f"({account}, {minor}, {id[0] if id else _NONE})" for account, minor, *id in sides)
    values = f"LATERAL (VALUES {', '.join(rows)}) side (account, minor, account_id)"
    return query.replace("SIDES", values)


_ORDERS = _with_sides(
    """
        SELECT order_date AS day, id,
               CASE WHEN opening THEN 'opening_balance' ELSE 'sale' END AS kind,
               customer_id AS party_id,
               coalesce(invoice_number, external_reference, reference) AS reference, side.*
        FROM orders, SIDES
        WHERE farm_id = :farm AND status = 'confirmed'
    """,
    ("'receivables'", "total_minor"),
    ("CASE WHEN opening THEN 'opening' ELSE 'sales' END", "tax_minor - total_minor"),
    ("'tax_charged'", "-tax_minor"),
)
_CREDITS = _with_sides(
    """
        SELECT payment_date, id,
               CASE kind WHEN 'opening_credit' THEN 'opening_balance' ELSE kind END,
               customer_id, coalesce(number, reference), side.*
        FROM payments, SIDES
        WHERE farm_id = :farm AND status <> 'voided' AND kind NOT IN ('payment', 'refund')
    """,
    ("'receivables'", "-amount_minor"),
    (
        "CASE kind WHEN 'opening_credit' THEN 'opening' ELSE kind END",
        "amount_minor - tax_minor",
    ),
    ("'tax_charged'", "tax_minor"),
)
_PAYMENTS = _with_sides(
    """
        SELECT m.day, p.id,
               CASE WHEN p.kind = 'payment' AND NOT m.incoming THEN 'returned_payment'
                    ELSE p.kind END,
               p.customer_id, p.reference, side.*
        FROM payments p JOIN account_movements m ON m.farm_id = :farm AND m.record_id = p.id, SIDES
        WHERE p.farm_id = :farm
    """,
    ("'money'", "m.amount_minor", "m.account_id"),
    ("'receivables'", "-m.amount_minor"),
)
# The cost that counts on a later day waits as prepaid.
_EXPENSES = _with_sides(
    """
        SELECT expense_date, id, kind, supplier_id, reference, side.* FROM (
            SELECT e.*,
                   CASE WHEN amount_minor < 0 THEN 'supplier_credit'
                        WHEN paid_by IS NULL THEN 'bill' ELSE 'expense' END AS kind,
                   (SELECT coalesce(sum(net_minor), 0) FROM expense_lines
                    WHERE farm_id = :farm AND expense_id = e.id) AS stored, p.*
            FROM expenses e, LATERAL (
                SELECT coalesce(sum(cost_minor) FILTER (WHERE counts_on = expense_date), 0) AS due,
                       coalesce(sum(cost_minor) FILTER (WHERE counts_on > expense_date), 0) AS later
                FROM expense_parts WHERE farm_id = :farm AND expense_id = e.id) p
            WHERE farm_id = :farm AND status = 'recorded') e, SIDES
    """,
    ("'category'", "due", "category_id"),
    ("'prepaid'", "later"),
    ("'supplies'", "stored"),
    ("'tax_paid'", "tax_minor"),
    (
        "CASE WHEN paid_by IS NULL THEN 'payables' ELSE 'money' END",
        "-amount_minor",
        "e.account_id",
    ),
)
_SPREAD = _with_sides(
    """
        SELECT counts_on, e.id, 'spread_cost', supplier_id, reference, side.*
        FROM expense_parts p JOIN expenses e ON e.farm_id = :farm AND e.id = p.expense_id, SIDES
        WHERE p.farm_id = :farm AND counts_on > expense_date
    """,
    ("'category'", "cost_minor", "p.category_id"),
    ("'prepaid'", "-cost_minor"),
)
_USED = _with_sides(
    f"""
        SELECT counts_on, use_id, 'supplies_used', {_NONE}, NULL, side.*
        FROM supply_draws d JOIN expense_lines l ON l.farm_id = :farm AND l.id = d.lot_id, SIDES
        WHERE d.farm_id = :farm
    """,
    ("'category'", "cost_minor", "category_id"),
    ("'supplies'", "-cost_minor"),
)
_SUPPLIERS_PAID = _with_sides(
    """
        SELECT payment_date, id, 'supplier_payment', supplier_id, reference, side.*
        FROM supplier_payments s, SIDES
        WHERE farm_id = :farm AND status = 'recorded'
    """,
    ("'payables'", "amount_minor"),
    ("'money'", "-amount_minor", "s.account_id"),
)
# A count moves its account by what it found over or short.
_CASH = _with_sides(
    f"""
        SELECT movement_date, id, kind, {_NONE}, reference, side.* FROM (
            SELECT m.*, CASE kind WHEN 'deposit' THEN amount_minor
                                  WHEN 'count' THEN amount_minor - {EXPECTED_AT_COUNT}
                                  ELSE -amount_minor END AS change
            FROM cash_movements m WHERE farm_id = :farm AND status = 'recorded') c, SIDES
    """,
    ("'money'", "change", "c.account_id"),
    ("CASE kind WHEN 'transfer' THEN 'money' ELSE kind END", "-change", "to_account_id"),
)

# Columns: day, id, kind, party_id, reference, account, minor, account_id.
POSTINGS = "({}) p".format(
    " UNION ALL ".join(
        [_ORDERS, _CREDITS, _PAYMENTS, _EXPENSES, _SPREAD, _USED, _SUPPLIERS_PAID, _CASH]
    )
)
