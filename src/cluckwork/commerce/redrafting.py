"""Asking for the standing orders' drafts to follow a changed product, tax rate or customer.

It is left to their job, since redrafting locks customers, and a sale that has locked its customer
may be waiting for the product that this transaction has locked.
"""

from cluckwork.core import jobs
from cluckwork.core.transaction import Tx

JOB = "standing_orders.draft"

_ANY_STANDING = "SELECT true FROM standing_orders WHERE farm_id = :farm LIMIT 1"


async def request(tx: Tx) -> None:
    if await tx.value(_ANY_STANDING):
        await jobs.run_soon(tx, JOB)
