from tests.production.steps import graded, lay, pick, place, void
from tests.support.farm import refusal


async def report(farm, first, last=0, **query):
    days = {"date_from": farm.day(first), "date_to": farm.day(last)}
    return await farm.owner.get("/reports/production", **days, **query)


async def test_a_period_divides_sums_and_skips_missing_days(farm, house):
    await lay(farm, house, 890, days_ago=3, cracked=10, deaths=900)
    await void(farm, "/daily-entries", await lay(farm, house, 77, days_ago=2))
    await lay(farm, house, 50, days_ago=1)
    await lay(farm, house, 99, submit=False)

    totals = (await report(farm, -3, 5))["totals"]
    assert pick(totals, "eggs", "hen_days", "hen_day_rate") == (950, 1100, 0.8636)
    assert pick(totals, "losses", "deaths") == (10, 900)
    assert pick(totals, "entries", "draft_entries", "missing_entries") == (2, 1, 1)


async def test_one_call_tells_whether_a_house_is_laying_less(farm, house):
    await lay(farm, house, 900, days_ago=7)
    await lay(farm, house, 800, days_ago=6)
    await lay(farm, await place(farm, "House 2"), 5)

    reply = await farm.owner.get("/reports/production", flock_id="house 1")
    assert (reply["totals"]["hen_day_rate"], reply["previous"]["hen_day_rate"]) == (0.8, 0.9)
    assert [pick(row, "hen_day_rate", "previous_hen_day_rate") for row in reply["items"]] == [
        (0.8, 0.9)
    ]


async def test_one_call_tells_which_houses_are_missing_today(farm, house):
    await lay(farm, house, 900)
    await place(farm, "House 2")
    await lay(farm, await place(farm, "House 3"), 10, submit=False)
    gone = f"/flocks/{(await place(farm, 'House 4'))['id']}"
    await farm.owner.post(f"{gone}/deplete")
    await farm.owner.patch(gone, depleted_on=farm.day(-1), version=2)

    rows = (await report(farm, 0, missing_only=True))["items"]
    assert [pick(row, "flock", "missing_entries", "draft_entries") for row in rows] == [
        ("House 2", 1, 0),
        ("House 3", 0, 1),
    ]
    assert rows[0]["hen_day_rate"] is None
    assert (await refusal(report(farm, 0, group_by="day", missing_only=True))).status == 422


async def test_eggs_are_summed_by_grade(farm, house):
    await lay(farm, house, 0, days_ago=1, grades=graded(2, unit="tray") + graded(5, "Small"))
    await lay(farm, house, 7, cracked=3)
    await lay(farm, house, 100, days_ago=2, submit=False)
    await lay(farm, await place(farm, "House 2"), 1)

    for filters, large in (({}, 68), ({"flock": "House 1"}, 67)):
        rows = (await farm.owner.tool("read_production", group_by="grade", **filters))["items"]
        assert [pick(row, "grade", "eggs") for row in rows] == [("Small", 5), ("Large", large)]


async def test_groups_are_paged_and_add_up_to_the_totals(farm, set_clock):
    set_clock("2026-03-03T12:00Z")
    for name, age in (("A", 40), ("B", 3), ("C", 1)):
        flock = await place(farm, name, days_ago=age)
        for days_ago in {0, 1, age}:
            await lay(farm, flock, 100 + days_ago, days_ago)

    for group_by, groups in {"flock": 3, "day": 41, "week": 7, "month": 3}.items():
        page = await report(farm, -40, group_by=group_by, limit=2)
        rest = await report(farm, -40, group_by=group_by, cursor=page["next_cursor"])
        rows = page["items"] + rest["items"]
        assert (len(rows), page["complete"], rest["complete"]) == (groups, False, True)
        for figure, expected in {"eggs": 846, "missing_entries": 39}.items():
            assert sum(row[figure] for row in rows) == page["totals"][figure] == expected
