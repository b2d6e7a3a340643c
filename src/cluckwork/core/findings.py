"""Running the queries with which `cluckwork verify` looks for wrong figures."""

from collections.abc import Mapping
from decimal import Decimal

from cluckwork.core.transaction import Tx

MAX_FINDINGS = 100  # Of each check.


async def found_by(tx: Tx, checks: Mapping[str, str]) -> list[str]:
    """Each query finds the rows that are wrong, and its columns fill in its sentence."""
    return [
        sentence.format(*[int(each) if isinstance(each, Decimal) else each for each in row])
        for sentence, query in checks.items()
        for row in await tx.all(
            f"SELECT * FROM ({query}) found ORDER BY found LIMIT {MAX_FINDINGS}"
        )
    ]
