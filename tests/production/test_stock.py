from tests.production.steps import lay, lots, pick, sell, stock, void
from tests.support.farm import refusal


async def test_orders_draw_the_oldest_eggs(farm, house, shop):
    for days_ago in (1, 3, 2):
        await lay(farm, house, 100, days_ago)
    order = await sell(farm, 130)
    assert [lot["eggs"] for lot in await lots(farm)] == [0, 70, 100]

    await void(farm, "/sales", order)
    assert [lot["eggs"] for lot in await lots(farm)] == [100, 100, 100]


async def test_an_order_draws_on_as_many_lots_as_it_needs(farm, house, shop):
    for days_ago in range(7):
        await lay(farm, house, 10, days_ago)
    await sell(farm, 55)
    assert [lot["eggs"] for lot in await lots(farm)] == [0, 0, 0, 0, 0, 5, 10]


async def test_a_shortage_names_each_grade_and_draws_nothing(farm, house, shop):
    await lay(farm, house, 100)
    refused = await refusal(sell(farm, {"Large": 130, "Small": 12}))
    assert refused.code == "insufficient_stock"
    assert "Large is short by 30 eggs" in refused.message
    assert "Small is short by 12 eggs" in refused.message

    await refusal(sell(farm, {"Large": 100, "Small": 1}))
    assert await stock(farm) == (100, 0)


async def test_an_order_cannot_take_eggs_laid_after_its_date(farm, house, shop):
    await lay(farm, house, 100)
    assert (await refusal(sell(farm, 1, order_date=farm.day(-1)))).code == "insufficient_stock"


async def test_a_new_farm_enters_opening_stock_and_sells_at_once(farm, shop):
    lot = await farm.owner.post("/stock/lots", grade_id="Large", quantity=3, unit="tray")
    assert pick(lot, "eggs", "flock", "source") == (90, None, "opening")
    assert lot["entered"] == {"quantity": 3, "unit": "tray", "eggs": 90}
    await sell(farm, 90)
    assert await stock(farm) == (0, 0)
    assert (await farm.owner.get("/stock/lots"))["items"] == []


async def test_a_lot_is_the_sum_of_its_movements(farm, house, shop):
    await lay(farm, house, 100)
    order = await sell(farm, 10)
    path = f"/stock/lots/{(await lots(farm))[0]['id']}/movements"
    await farm.owner.post(path, kind="breakage", quantity=1, unit="dozen", reason="Dropped")
    recounted = await farm.owner.post(path, kind="recount", quantity=75, reason="Counted")
    too_many = farm.owner.post(path, kind="own_use", quantity=76, reason="Cake")

    assert pick(recounted, "eggs", "change") == (75, -3)
    assert (await refusal(too_many)).code == "insufficient_stock"
    moved = (await farm.owner.get(path))["items"]
    assert [pick(each, "kind", "change", "order_id") for each in moved] == [
        ("recount", -3, None),
        ("breakage", -12, None),
        ("sale", -10, order["id"]),
        ("laid", 100, None),
    ]
    reader = await farm.client("read_only")
    assert {each["order_id"] for each in (await reader.get(path))["items"]} == {None}


async def test_stock_shows_age_drafts_and_another_unit(farm, house, shop):
    await lay(farm, house, 10, days_ago=9)
    await lay(farm, house, 100, days_ago=4)
    await lay(farm, house, 7, submit=False)
    await sell(farm, 10)
    await sell(farm, 500, confirm=False)

    rows = {row["grade"]: row for row in (await farm.owner.get("/stock", unit="tray"))["items"]}
    names = ("available", "oldest_age_days", "on_draft_orders", "on_draft_entries")
    assert pick(rows["Large"], *names) == (100, 4, 500, 7)
    assert pick(rows["Small"], *names) == (0, None, 0, 0)
    assert rows["Large"]["available_in_unit"] == {"quantity": 3, "unit": "tray", "loose_eggs": 10}


async def test_lots_are_paged_and_filtered(farm, house):
    for days_ago in range(3):
        await lay(farm, house, 10 + days_ago, days_ago)
    await farm.owner.post("/stock/lots", grade_id="Small", quantity=5, source="purchase")

    first = await farm.owner.get("/stock/lots", grade_id="Large", limit=2)
    rest = await farm.owner.get("/stock/lots", grade_id="Large", cursor=first["next_cursor"])
    assert [lot["eggs"] for lot in first["items"] + rest["items"]] == [12, 11, 10]
    assert len(await lots(farm, flock_id=house["id"], date_from=farm.day(-1))) == 2
