"""Warnings, the forecast and weeks of age, through the tools."""

import pytest

from benchmarks.laying import backtest
from cluckwork.core.transaction import transaction
from cluckwork.production.insights import standards
from tests.support.farm import refusal


async def flock_with(farm, eggs, name="House 1", last=-1, each_day=lambda at: {}, **fields):
    """1,000 birds whose days end `last` days from today. None in `eggs` is a missing day."""
    first = last - len(eggs) + 1
    placed = {"placement_date": farm.day(first), "initial_count": 1000} | fields
    flock = await farm.owner.post("/flocks", name=name, **placed)
    for at, count in enumerate(eggs):
        if count is not None:
            grades = [{"grade_id": "Large", "quantity": count}]
            day = {"date": farm.day(first + at), "grades": grades, "submit": True} | each_day(at)
            await farm.owner.post("/daily-entries", flock_id=flock["id"], **day)
    return flock


async def signs(client):
    found = (await client.tool("read_flock_warnings"))["warnings"]
    return {(each["flock"], each["sign"]): (each["usual"], each["recent"]) for each in found}


async def test_a_lasting_fall_is_flagged_and_a_bad_or_missing_day_is_not(farm):
    await flock_with(farm, [900] * 10 + [820] * 3, "Ill")
    await flock_with(farm, [900] * 12 + [500], "One bad day")
    await flock_with(farm, [900] * 11 + [None, None, 900], "Not recorded")
    assert await signs(farm.owner) == {("Ill", "fall_in_lay"): (0.9, 0.82)}


async def test_deaths_feed_and_water_are_flagged_with_their_figures(farm):
    await farm.owner.write("save_supplies", items=[{"name": "Mash", "kind": "feed", "unit": "kg"}])

    def day(at):
        feed, water = ("120", "250") if at < 10 else ("100", "200")
        return {
            "feed": [{"supply_id": "Mash", "quantity": feed}],
            "water_litres": water,
            "deaths": 9 * (at == 12),
        }

    await flock_with(farm, [900] * 13, each_day=day)
    assert await signs(farm.owner) == {
        ("House 1", "rise_in_deaths"): (0, 3),
        ("House 1", "fall_in_feed"): (120, 100),
        ("House 1", "fall_in_water"): (250, 200),
    }
    totals = (await farm.owner.tool("read_production", date_from=farm.day(-3)))["totals"]
    assert (totals["feed_grams_per_bird"], totals["water_ml_per_bird"]) == (100, 200)


async def test_too_little_history_gives_no_forecast_and_says_so(farm):
    await flock_with(farm, [900] * 5)
    forecast = await farm.owner.tool("read_forecast")
    assert forecast["totals"] == {"eggs": None, "low": None, "high": None}
    assert "too little history" in forecast["method"]
    assert (
        await refusal(farm.owner.tool("read_forecast", date_to=farm.day(-1)))
    ).code == "invalid_input"


async def test_what_is_free_leaves_out_drafts_withdrawals_and_expired_eggs(farm):
    owner = farm.owner
    await owner.patch("/farm", version=1, shelf_life_days=10)
    flock = await flock_with(farm, [900] * 14, breed="Steady", hatch_date=farm.day(-28 * 7))
    async with transaction(farm.ctx) as tx:  # A level standard, so that each day ahead gives 900.
        level = [standards.Week(age_week=week, lay_rate=0.9) for week in (20, 40)]
        await standards.store(tx, "Steady", level)

    async def free():
        found = await owner.tool("read_forecast", date_to=farm.day(3), grade="Large", unit="tray")
        assert found["totals"]["low"] <= found["totals"]["eggs"] == 2700 <= found["totals"]["high"]
        return found["grades"][0]["free_to_promise"]

    # On the day, the eggs of the ten days before it and of the day itself are within their date.
    assert await free() == 11 * 900
    await owner.post(
        f"/flocks/{flock['id']}/withdrawals", date_from=farm.day(), date_to=farm.day(1)
    )
    assert await free() == 9 * 900
    await owner.post("/customers", name="Ana")
    await owner.post("/products", name="Trays", price="6", grade_id="Large", unit="tray")
    draft = {"customer_id": "Ana", "lines": [{"product_id": "Trays", "quantity": 10}]}
    await owner.post("/sales", **draft, order_date=farm.day(1))  # Takes eggs that would expire.
    await owner.post("/sales", **draft, order_date=farm.day(3))
    await owner.post("/sales", **draft, order_date=farm.day(4))
    assert await free() == 9 * 900 - 300


async def test_weeks_of_age_stand_beside_the_standard_and_the_last_flock(farm):
    old = await flock_with(
        farm, [800] * 7, "Old", last=-100, house="Barn", hatch_date=farm.day(-106 - 210)
    )
    await farm.owner.post(f"/flocks/{old['id']}/deplete")
    await flock_with(
        farm, [900] * 8, "New", house="barn", breed="Brown", hatch_date=farm.day(-8 - 210)
    )
    table = [standards.Week(age_week=29, lay_rate=0.94), standards.Week(age_week=31, lay_rate=0.92)]
    async with transaction(farm.ctx) as tx:
        assert await standards.store(tx, "BROWN", table) == "created"
        assert await standards.store(tx, "brown", table) == "unchanged"

    weeks = (await farm.owner.tool("read_production", flock="New", group_by="age_week"))["items"]
    shown = ("age_week", "eggs", "hen_day_rate", "standard_rate", "last_flock_rate")
    assert [tuple(week[name] for name in shown) for week in weeks] == [
        (30, 6300, 0.9, 0.93, 0.8),
        (31, 900, 0.9, 0.92, None),
    ]


def test_the_forecast_beats_last_weeks_rate_and_its_range_holds():
    scores = dict(backtest.simulated(seed=7, flocks=120))
    for name, score in scores.items():
        assert score.error <= score.error_of_last_week * (1.05 if name == "at peak" else 0.5), name
        assert score.in_range == pytest.approx(0.8, abs=0.12), name


def test_falls_are_caught_and_healthy_flocks_are_seldom_flagged():
    caught, false_a_quarter = backtest.warnings(seed=7, flocks=20, noise=0.02)
    assert caught == 1
    assert false_a_quarter <= 1
