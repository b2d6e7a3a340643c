"""Matched lines, compared with the records that they point to."""

from cluckwork.core.findings import found_by
from cluckwork.core.transaction import Tx

_MISMATCHED = """
    SELECT l.id FROM bank_lines l LEFT JOIN account_movements m
      ON (m.farm_id, m.record_id, m.incoming) = (l.farm_id, l.record_id, l.incoming)
    WHERE l.farm_id = :farm AND l.record_id IS NOT NULL
      AND (l.account_id, l.amount_minor) IS DISTINCT FROM (m.account_id, m.amount_minor)
"""
_CHECKS = {"Bank line {} is matched to a record of another amount or account.": _MISMATCHED}


async def differences(tx: Tx) -> list[str]:
    return await found_by(tx, _CHECKS)
