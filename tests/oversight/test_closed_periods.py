import asyncio
from datetime import date

import pytest

from cluckwork.core.errors import Conflict
from cluckwork.core.transaction import transaction
from cluckwork.identity import farms
from tests.support.farm import refusal


async def test_a_manager_closes_and_only_an_owner_reopens_with_a_reason(farm):
    manager = await farm.client("manager")
    assert (await refusal(manager.write("close_books", through=farm.day(1)))).code == "future_date"
    await manager.write("close_books", through=farm.day(-5))
    assert (await manager.tool("get_farm"))["closed_through"] == farm.day(-5)

    earlier = {"through": farm.day(-9)}
    assert (await refusal(manager.write("close_books", **earlier, reason="x"))).code == "forbidden"
    assert (await refusal(farm.owner.write("close_books", **earlier))).code == "reason_needed"
    await farm.owner.write("close_books", **earlier, reason="A forgotten sale")
    latest = (await farm.owner.get("/audit", kind="farm"))["items"][0]
    assert (latest["action"], latest["after"]["reason"]) == ("reopened", "A forgotten sale")


async def test_the_last_closed_day_is_refused_and_the_next_is_not(farm):
    await farm.owner.write("close_books", through="2026-03-31")
    async with transaction(await farms.operate(farm.server.db, farm.code)) as tx:
        tx.post_on(date(2026, 4, 1))
        with pytest.raises(Conflict, match="closed through 2026-03-31"):
            tx.post_on(date(2026, 3, 31))


async def test_a_posting_under_way_cannot_land_in_a_period_closed_meanwhile(farm):
    with pytest.raises(Conflict) as refused:
        async with transaction(farm.ctx) as tx:
            tx.post_on(date(2026, 3, 31))
            await asyncio.wait_for(farm.owner.write("close_books", through="2026-03-31"), 10)
    assert refused.value.code == "period_closed"
