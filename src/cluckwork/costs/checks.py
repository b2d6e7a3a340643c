"""The maintained figures of costs and cash, recomputed from the records themselves."""

from uuid import UUID

from cluckwork.core.findings import found_by
from cluckwork.core.transaction import Tx
from cluckwork.costs import payables
from cluckwork.production.supplies import drawing

_OWED = """
    SELECT s.name FROM suppliers s WHERE s.farm_id = :farm AND s.owed_minor <>
        (SELECT coalesce(sum(amount_minor), 0) FROM expenses
         WHERE farm_id = :farm AND supplier_id = s.id AND status = 'recorded' AND paid_by IS NULL)
      - (SELECT coalesce(sum(amount_minor), 0) FROM supplier_payments
         WHERE farm_id = :farm AND supplier_id = s.id AND status = 'recorded')
"""
_NEVER_OPEN = """
    SELECT id FROM expenses
    WHERE farm_id = :farm AND open_minor > 0 AND (status <> 'recorded' OR paid_by IS NOT NULL)
"""
_PARTS = """
    SELECT e.id FROM expenses e
    LEFT JOIN (SELECT expense_id, sum(cost_minor) AS cost, min(counts_on) AS first_day
               FROM expense_parts WHERE farm_id = :farm GROUP BY 1) p ON p.expense_id = e.id
    LEFT JOIN (SELECT l.expense_id, sum(t.cost_minor) AS cost FROM expense_lines l
               JOIN supply_lots t ON (t.farm_id, t.id) = (l.farm_id, l.id)
               WHERE l.farm_id = :farm GROUP BY 1) s ON s.expense_id = e.id
    WHERE e.farm_id = :farm AND (p.first_day <> e.expense_date
       OR coalesce(p.cost, 0) + coalesce(s.cost, 0)
          <> CASE e.status WHEN 'recorded' THEN e.amount_minor - e.tax_minor ELSE 0 END)
"""
_ENTRY_FEED = """
    SELECT u.entry_id FROM supply_uses u
    JOIN daily_entries e ON (e.farm_id, e.id) = (u.farm_id, u.entry_id)
    WHERE u.farm_id = :farm AND (u.use_date, u.flock_id, u.status = 'recorded')
          <> (e.entry_date, e.flock_id, e.status = 'submitted')
"""
# A payment does not store its account, so only its movement says which that is.
_MOVEMENTS = """
    WITH due (record_id, account_id, day, amount_minor) AS (
        SELECT id, CAST(NULL AS uuid), payment_date,
               CASE kind WHEN 'payment' THEN amount_minor ELSE -amount_minor END
        FROM payments WHERE farm_id = :farm AND kind IN ('payment', 'refund') AND status <> 'voided'
        UNION ALL SELECT id, NULL, returned_on, -amount_minor
        FROM payments WHERE farm_id = :farm AND status = 'returned'
        UNION ALL SELECT id, account_id, expense_date, -amount_minor
        FROM expenses WHERE farm_id = :farm AND status = 'recorded' AND paid_by IS NOT NULL
        UNION ALL SELECT id, account_id, payment_date, -amount_minor
        FROM supplier_payments WHERE farm_id = :farm AND status = 'recorded'
        UNION ALL SELECT id, account_id, movement_date,
                         CASE kind WHEN 'deposit' THEN amount_minor ELSE -amount_minor END
        FROM cash_movements WHERE farm_id = :farm AND status = 'recorded' AND kind <> 'count'
        UNION ALL SELECT id, to_account_id, movement_date, amount_minor
        FROM cash_movements WHERE farm_id = :farm AND status = 'recorded' AND kind = 'transfer')
    SELECT DISTINCT record_id FROM due
    FULL JOIN (SELECT * FROM account_movements WHERE farm_id = :farm) m
         USING (record_id, day, amount_minor)
    WHERE m.kind IS NULL OR due.record_id IS NULL OR due.account_id <> m.account_id
"""
_DAYS = """
    SELECT (SELECT name FROM money_accounts WHERE farm_id = :farm AND id = account_id)
           || ' on ' || day
    FROM (SELECT account_id, day, amount_minor FROM account_movements WHERE farm_id = :farm
          UNION ALL SELECT account_id, day, -net_minor FROM account_days WHERE farm_id = :farm) d
    GROUP BY account_id, day HAVING sum(amount_minor) <> 0
"""
_CHECKS = {
    "What is owed to {} differs from their bills and payments.": _OWED,
    "Expense {} is outstanding, and is no standing bill.": _NEVER_OPEN,
    "Expense {} differs from its monthly parts and its supplies.": _PARTS,
    "The feed of daily entry {} has the wrong day, flock or state.": _ENTRY_FEED,
    "Record {} differs from what it moved in the money accounts.": _MOVEMENTS,
    "The total of {} differs from its movements.": _DAYS,
}
_CREDITORS = """
    SELECT DISTINCT supplier_id, CASE WHEN supplier_id IS NULL THEN id END FROM expenses
    WHERE farm_id = :farm AND status = 'recorded' AND paid_by IS NULL ORDER BY 1, 2
"""
_OF_SUPPLY = "WHERE farm_id = :farm AND supply_id = :supply"


async def differences(tx: Tx) -> list[str]:
    found = await found_by(tx, _CHECKS)
    for supplier_id, bill_id in await tx.all(_CREDITORS):
        _, wrong = await payables.recompute(tx, supplier_id, bill_id)
        found += [f"What is outstanding on bill {id} differs from its payments." for id in wrong]
    for id, name in await tx.all("SELECT id, name FROM supplies WHERE farm_id = :farm ORDER BY id"):
        if not await _drawn_as_afresh(tx, id):
            found.append(
                f"What {name} cost to use, or what is left of it, differs from its records."
            )
    return found


async def _drawn_as_afresh(tx: Tx, supply_id: UUID) -> bool:
    """Writes redo only the latest draws. Redoing them all must give the same."""
    lot_rows = await tx.all(f"SELECT * FROM supply_lots {_OF_SUPPLY}", supply=supply_id)
    use_rows = await tx.all(f"SELECT * FROM supply_uses {_OF_SUPPLY}", supply=supply_id)
    draw_rows = await tx.all(f"SELECT * FROM supply_draws {_OF_SUPPLY}", supply=supply_id)
    lots = [
        drawing.Lot(
            id=row["id"],
            bought_on=row["bought_on"],
            quantity=row["quantity"],
            cost_minor=row["cost_minor"],
            left_quantity=row["quantity"],
            left_minor=row["cost_minor"],
        )
        for row in lot_rows
    ]
    uses = [
        drawing.Use(
            id=row["id"],
            use_date=row["use_date"],
            flock_id=row["flock_id"],
            quantity=row["quantity"],
            uncovered=row["quantity"] * (row["status"] == "recorded"),
        )
        for row in use_rows
    ]
    draws = {
        (d.use.id, d.lot.id, d.quantity, d.cost_minor, d.use.flock_id, d.counts_on)
        for d in drawing.draw(lots, uses)
    }
    columns = ("use_id", "lot_id", "quantity", "cost_minor", "flock_id", "counts_on")
    return (
        draws == {tuple(row[name] for name in columns) for row in draw_rows}
        and [use.uncovered for use in uses] == [row["uncovered"] for row in use_rows]
        and [(lot.left_quantity, lot.left_minor) for lot in lots]
        == [(row["left_quantity"], row["left_minor"]) for row in lot_rows]
    )
