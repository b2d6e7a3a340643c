from dataclasses import replace
from datetime import timedelta
from uuid import UUID

import pytest

from cluckwork.core.errors import Refusal
from cluckwork.core.transaction import transaction
from cluckwork.production.entries.counts import Counts, GradeLine
from cluckwork.production.entries.history import (
    PastEntry,
    add_history,
    doubts,
    erase_history,
    problems,
)
from cluckwork.production.grades import grades
from tests.production.steps import correct, lay, live_birds, lots, pick, stock, void, withdraw


async def past(farm, flock, days_ago, trays=1, stocked=True, **numbers):
    large = await grades.get(farm.ctx, "Large")
    counts = Counts.of([GradeLine.of(large.id, large.name, trays, "tray", 30)], **numbers)
    day = farm.ctx.farm.today() - timedelta(days=days_ago)
    return PastEntry(UUID(flock["id"]), day, counts, stocked)


async def test_history_feeds_lots_birds_and_later_entries(farm, house):
    today = await lay(farm, house, 5)
    await withdraw(farm, house, -2, -2)
    async with transaction(farm.ctx) as tx:
        await add_history(tx, [await past(farm, house, n, deaths=n) for n in (1, 3, 2)])

    assert (await stock(farm), await live_birds(farm, house)) == ((65, 30), 994)
    assert (await farm.owner.get(f"/daily-entries/{today['id']}"))["opening_birds"] == 994


async def test_unstocked_history_needs_no_grades_and_makes_no_lots(farm, house):
    async with transaction(farm.ctx) as tx:
        ungraded = await past(farm, house, 9, trays=0, stocked=False, total_eggs=800)
        await add_history(tx, [await past(farm, house, 8, stocked=False), ungraded])

    newer, older = (await farm.owner.get("/daily-entries"))["items"]
    assert pick(await correct(farm, older, deaths=1), "total_eggs", "deaths") == (800, 1)
    await correct(farm, newer, grades=[{"grade_id": "Small", "quantity": 9}])
    assert await lots(farm) == []


async def test_history_obeys_the_rules_of_a_single_entry(farm, house):
    await lay(farm, house, 5)
    entries = [await past(farm, house, days_ago) for days_ago in (1, 1, 0, -1, 61)]
    entries.append(await past(farm, house, 2, total_eggs=31))

    async with transaction(farm.ctx) as tx:
        found = await problems(tx, entries)
        with pytest.raises(Refusal, match="already has an entry"):
            await add_history(tx, entries)
    assert {position: refusal.code for position, refusal in found.items()} == {
        1: "entry_exists",
        2: "entry_exists",
        3: "future_date",
        4: "before_placement",
        5: "grades_do_not_match",
    }


async def test_a_day_s_stated_birds_last_until_its_entry_is_erased(farm, house):
    days = [await past(farm, house, n, stocked=False, deaths=1) for n in (60, 59, 58)]
    days[0], days[2] = replace(days[0], birds=990), replace(days[2], birds=20)
    async with transaction(farm.ctx) as tx:
        assert list(await doubts(tx, days)) == [2]
        ids = await add_history(tx, days)
    entries = (await farm.owner.get("/daily-entries"))["items"]
    assert [entry["opening_birds"] for entry in entries] == [20, 989, 990]

    await void(farm, "/daily-entries", entries[0])
    assert await live_birds(farm, house) == 988
    async with transaction(farm.ctx) as tx:
        await erase_history(tx, ids)
    assert await live_birds(farm, house) == 1000
