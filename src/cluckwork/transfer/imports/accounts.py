"""The customers of a file, and the locks on their accounts."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from cluckwork.commerce import ledger, walk_in
from cluckwork.commerce.customers import customers
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.transfer.imports.directory import Directory
from cluckwork.transfer.imports.job import Job

_MERGED = """
    SELECT id, name_key, merged_into FROM customers
    WHERE farm_id = :farm AND merged_into IS NOT NULL AND (id = ANY(:ids) OR name_key = ANY(:names))
"""
_WALK_IN = "SELECT * FROM customers WHERE farm_id = :farm AND id = :id"


class Customers(Directory):
    """Also knows those that were merged away, and an export's walk-in sales."""

    namesakes = True

    def __init__(self, job: Job[Any]) -> None:
        super().__init__(job, customers)

    async def _read(
        self, ids: set[UUID], names: set[str], former: set[tuple[str, UUID]]
    ) -> tuple[dict[UUID, Row], set[tuple[str, UUID]]]:
        wanted = [*ids, *(id for _, id in former)]
        merged = await self._tx.all(_MERGED, ids=wanted, names=list(names))
        former |= {(row["name_key"], row["merged_into"]) for row in merged}
        rows, former = await super()._read(ids, names, former)
        rows |= {row["id"]: rows[row["merged_into"]] for row in merged}
        if walk_in.ID in ids:
            rows[walk_in.ID] = await self._tx.one(_WALK_IN, id=await walk_in.ensure(self._tx))
        return rows, former


async def lock(tx: Tx, customer_ids: Iterable[UUID]) -> dict[UUID, ledger.Account]:
    wanted = set(customer_ids)
    accounts = await ledger.lock_all(tx, wanted)
    if len(accounts) < len(wanted):
        raise Conflict("record_removed", msg("A customer was just deleted. Import the file again."))
    return accounts
