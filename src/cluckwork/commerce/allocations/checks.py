"""Every account, played from its first day, must give the stored aging for every date.

Since the rule gives a day nothing from later records, this also shows that the order of entry
left no trace, and that no later write moved a closed period.
"""

from cluckwork.commerce import walk_in
from cluckwork.commerce.allocations.comparing import same_aging
from cluckwork.commerce.allocations.rule import Credit, Debt, allocate
from cluckwork.core.findings import MAX_FINDINGS
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

_THEIRS = "farm_id = :farm AND customer_id = ANY(:ids)"
_ACCOUNTS = f"""
    SELECT id, name, debts, credits, allocations FROM customers c
    LEFT JOIN (
        SELECT customer_id AS id, array_agg(debt) AS debts FROM (
            SELECT customer_id, (id, order_date, due_date, total_minor, false, invoice_number) debt
            FROM orders WHERE {_THEIRS} AND status = 'confirmed'
            UNION ALL
            SELECT customer_id, (id, payment_date, payment_date, amount_minor, true, number)
            FROM payments WHERE {_THEIRS} AND status <> 'voided' AND kind = 'refund') debts
        GROUP BY 1) d USING (id)
    LEFT JOIN (
        SELECT customer_id AS id,
               array_agg((id, payment_date, amount_minor, order_id, returned_on)) AS credits
        FROM payments WHERE {_THEIRS} AND status <> 'voided' AND kind <> 'refund'
        GROUP BY 1) p USING (id)
    LEFT JOIN (
        SELECT customer_id AS id,
               array_agg((debt_date, due_date, payment_date, counts_from, amount_minor))
                   AS allocations
        FROM allocations WHERE {_THEIRS} AND NOT voided GROUP BY 1) a USING (id)
    WHERE c.farm_id = :farm AND id = ANY(:ids)
"""
# The other customers have only money that names its order and fits, from the first day it could.
_WITH_AUTOMATIC_MONEY = """
    SELECT customer_id FROM payments WHERE farm_id = :farm AND unapplied_minor > 0
    UNION SELECT customer_id FROM allocations
    WHERE farm_id = :farm AND NOT voided
      AND (NOT named OR counts_from <> greatest(debt_date, payment_date))
"""
_CUSTOMERS_AT_ONCE = 100


async def differences(tx: Tx) -> list[str]:
    ids = [row[0] for row in await tx.all(_WITH_AUTOMATIC_MONEY)]
    findings = [
        f"The money of {row['name']} ({row['id']}) is not allocated as its dates require."
        for at in range(0, len(ids), _CUSTOMERS_AT_ONCE)
        for row in await tx.all(_ACCOUNTS, ids=ids[at : at + _CUSTOMERS_AT_ONCE])
        if not _follows_the_rule(row)
    ]
    return sorted(findings)[:MAX_FINDINGS]


def _follows_the_rule(account: Row) -> bool:
    debts = {each[0]: Debt(*each) for each in account["debts"] or ()}
    credits = {each[0]: Credit(*each) for each in account["credits"] or ()}
    outcome = allocate(debts.values(), credits.values(), automatic=account["id"] != walk_in.ID)
    return same_aging(account["allocations"] or (), outcome, debts, credits)
