"""Matched lines, compared with the records that they point to."""

from cluckwork.core.transaction import Tx
from cluckwork.costs.checks import MAX_FINDINGS

_MISMATCHED = f"""
    SELECT l.id FROM bank_lines l LEFT JOIN account_movements m
      ON (m.farm_id, m.record_id, m.incoming) = (l.farm_id, l.record_id, l.incoming)
    WHERE l.farm_id = :farm AND l.record_id IS NOT NULL
      AND (l.account_id, l.amount_minor) IS DISTINCT FROM (m.account_id, m.amount_minor)
    LIMIT {MAX_FINDINGS}
"""


async def differences(tx: Tx) -> list[str]:
    return [
        f"Bank line {id} is matched to a record of another amount or account."
        for (id,) in await tx.all(_MISMATCHED)
    ]
