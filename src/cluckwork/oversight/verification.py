"""The independent check: every maintained figure, recomputed from the records in one snapshot."""

from cluckwork.commerce import checks as commerce
from cluckwork.core.context import Context
from cluckwork.core.transaction import transaction
from cluckwork.db.database import BULK_READ
from cluckwork.production import checks as production


async def verify(ctx: Context) -> list[str]:
    """One sentence for each difference."""
    async with transaction(ctx, BULK_READ) as tx:
        return await commerce.differences(tx) + await production.differences(tx)
