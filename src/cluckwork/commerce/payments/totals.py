"""The sums that money is counted in: its customer's balance, and the farm's all-time takings."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from cluckwork.commerce import ledger
from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.commerce.payments.records import Kind
from cluckwork.core import clock
from cluckwork.core.transaction import Tx

BALANCE_COLUMN: dict[Kind, ledger.Column] = {
    "payment": "paid_minor",
    "credit_note": "credited_minor",
    "refund": "refunded_minor",
    "write_off": "written_off_minor",
    "opening_credit": "opening_minor",
}

# A write that finds all of its group's rows locked starts another, so payments never queue here.
_ADD = """
    WITH total AS (
        UPDATE payment_totals SET amount_minor = amount_minor + :amount
        WHERE farm_id = :farm AND id = (
            SELECT id FROM payment_totals
            WHERE farm_id = :farm AND kind = :kind AND status = :status
              AND method IS NOT DISTINCT FROM :method
            LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
        RETURNING id)
    INSERT INTO payment_totals (farm_id, id, kind, method, status, amount_minor)
    SELECT :farm, :id, :kind, :method, :status, :amount WHERE NOT EXISTS (SELECT FROM total)
"""


async def count(tx: Tx, entries: Sequence[Unsaved], sign: int = 1) -> None:
    """Add the entries, or with `sign` -1 take them out."""
    columns: defaultdict[ledger.Column, list[tuple[ledger.Account, int]]] = defaultdict(list)
    groups = Counter[tuple[str, str | None, str]]()
    for each in entries:
        signed = -each.amount_minor if each.kind == "opening_credit" else each.amount_minor
        columns[BALANCE_COLUMN[each.kind]].append((each.account, signed))
        if each.returned_on:
            columns["returned_minor"].append((each.account, each.amount_minor))
        groups[each.kind, each.method, each.status] += sign * each.amount_minor
    for column, amounts in columns.items():
        await ledger.post(tx, column, amounts, sign)
    await tx.execute_many(
        _ADD,
        [
            {"id": clock.new_id(), "kind": kind, "method": method, "status": status, "amount": sum}
            for (kind, method, status), sum in groups.items()
        ],
    )
