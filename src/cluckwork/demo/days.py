"""A day on the sample farm: the eggs come in, the orders go out, and the bills are paid."""

from itertools import chain

from cluckwork.commerce.deliveries import drafting
from cluckwork.core.context import Context
from cluckwork.core.errors import Refusal
from cluckwork.core.transaction import transaction
from cluckwork.demo import collecting, hens, selling, spending, statement
from cluckwork.demo.day import Day

_PARTS = (
    spending.steps,
    hens.steps,
    selling.steps,
    collecting.steps,
    spending.cashing_up,
    statement.steps,
)


async def live(day: Day) -> None:
    for step in chain.from_iterable(part(day) for part in _PARTS):
        try:
            await step
        except Refusal:
            # Since the first run a visitor may have recorded the day, or renamed something.
            if day.number < 0:
                raise


async def draft_missed_deliveries(ctx: Context) -> None:
    """What the server's own job would have done while the demo was stopped."""
    async with transaction(ctx) as tx:
        await drafting.follow_all(tx)
