"""Every account, played from its first day, must give the stored aging for every date.

Since the rule gives a day nothing from later records, this also shows that the order of entry
left no trace, and that no later write moved a closed period.
"""

from cluckwork.commerce import walk_in
from cluckwork.commerce.allocations.comparing import same_aging
from cluckwork.commerce.allocations.rule import Credit, Debt, allocate
from cluckwork.commerce.checks import MAX_FINDINGS
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

_THEIRS = "farm_id = :farm AND customer_id = c.id"
# The others have only money that names its order and fits, from the first day that it could.
_ACCOUNTS = f"""
    SELECT id, name,
           ARRAY(SELECT (id, order_date, due_date, total_minor, false, invoice_number) FROM orders
                 WHERE {_THEIRS} AND status = 'confirmed'
                 UNION ALL
                 SELECT (id, payment_date, payment_date, amount_minor, true, number) FROM payments
                 WHERE {_THEIRS} AND status <> 'voided' AND kind = 'refund') AS debts,
           ARRAY(SELECT (id, payment_date, amount_minor, order_id, returned_on) FROM payments
                 WHERE {_THEIRS} AND status <> 'voided' AND kind <> 'refund') AS credits,
           ARRAY(SELECT (debt_date, due_date, payment_date, counts_from, amount_minor)
                 FROM allocations WHERE {_THEIRS} AND NOT voided) AS allocations
    FROM customers c WHERE farm_id = :farm AND id = :id
"""
_WITH_AUTOMATIC_MONEY = """
    SELECT customer_id FROM payments WHERE farm_id = :farm AND unapplied_minor > 0
    UNION SELECT customer_id FROM allocations
    WHERE farm_id = :farm AND NOT voided
      AND (NOT named OR counts_from <> greatest(debt_date, payment_date))
"""
_CUSTOMERS_AT_ONCE = 50


async def differences(tx: Tx) -> list[str]:
    ids = [{"id": row[0]} for row in await tx.all(_WITH_AUTOMATIC_MONEY)]
    findings = [
        f"The money of {row['name']} ({row['id']}) is not allocated as its dates require."
        for at in range(0, len(ids), _CUSTOMERS_AT_ONCE)
        for row in await tx.all_of_many(_ACCOUNTS, ids[at : at + _CUSTOMERS_AT_ONCE])
        if not _follows_the_rule(row)
    ]
    return sorted(findings)[:MAX_FINDINGS]


def _follows_the_rule(account: Row) -> bool:
    debts = {each[0]: Debt(*each) for each in account["debts"]}
    credits = {each[0]: Credit(*each) for each in account["credits"]}
    outcome = allocate(debts.values(), credits.values(), automatic=account["id"] != walk_in.ID)
    return same_aging(account["allocations"], outcome, debts, credits)
