"""The independent check: every maintained figure, recomputed from the records in one snapshot."""

from cluckwork.core.context import Context
from cluckwork.core.discovery import SERVICE_PACKAGES, modules_of
from cluckwork.core.transaction import transaction
from cluckwork.db.database import BULK_READ


async def verify(ctx: Context) -> list[str]:
    """One sentence for each difference that any module named `…checks` finds."""
    checks = [each for each in modules_of(*SERVICE_PACKAGES) if each.__name__.endswith("checks")]
    async with transaction(ctx, BULK_READ) as tx:
        return [found for module in checks for found in await module.differences(tx)]
