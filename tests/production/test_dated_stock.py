"""Late entries, counts, and changes to a whole grade."""

from cluckwork.production.stock import distant
from tests.production.steps import (
    buy,
    change,
    correct,
    graded,
    lay,
    level,
    lots,
    pick,
    recount,
    sell,
    stock,
    void,
    withdraw,
)
from tests.support.farm import refusal


async def test_a_back_dated_count_is_followed_by_later_sales(farm, house, shop):
    lot = await buy(farm, 300, days_ago=5)
    await sell(farm, 200)
    assert pick(await recount(farm, lot, 290, days_ago=2), "eggs", "change") == (90, -10)
    assert (await refusal(recount(farm, lot, 199, days_ago=1))).code == "insufficient_stock"


async def test_a_forgotten_sale_changes_a_count_s_difference_and_not_the_stock(farm, house, shop):
    await buy(farm, 300, days_ago=5)
    count = await change(farm, "recount", 8, unit="tray")
    await sell(farm, 60, order_date=farm.day(-3))
    assert await stock(farm) == (240, 0)
    assert (count["change"], (await farm.owner.get(f"/stock/changes/{count['id']}"))["change"]) == (
        -60,
        0,
    )


async def test_a_correction_before_a_count_leaves_it_and_a_collection_after_adds(farm, house):
    entry = await lay(farm, house, 90)
    await recount(farm, (await lots(farm))[0], 60)
    await correct(farm, entry, grades=graded(60))
    assert await stock(farm) == (60, 0)
    await lay(farm, house, 30, mode="add")
    assert await stock(farm) == (90, 0)


async def test_an_entry_made_after_a_count_stays_after_it_when_regraded(farm, house):
    await change(farm, "recount", 5, "Small")
    await correct(farm, await lay(farm, house, 90), grades=graded(90, "Small"))
    assert await stock(farm, "Small") == (95, 0)


async def test_what_follows_a_count_on_its_day_still_counts(farm, house, shop):
    await buy(farm, 100)
    await change(farm, "recount", 80)
    await sell(farm, 30)
    await buy(farm, 7, days_ago=1)
    assert await stock(farm) == (50, 0)


async def test_lowering_a_sold_out_entry_moves_its_sales_to_other_lots(farm, house, shop):
    entry = await lay(farm, house, 300, days_ago=1)
    await lay(farm, house, 852)
    order = await sell(farm, 300)
    await correct(farm, entry, grades=graded(270))
    origins = (await farm.owner.get("/trace", order_id=order["id"]))["items"]
    assert ([row["eggs"] for row in origins], await stock(farm)) == ([270, 30], (822, 0))


async def test_a_late_sale_takes_the_older_lot_and_the_recall_keeps_both(farm, house, shop):
    for days_ago in (10, 2):
        await lay(farm, house, 300, days_ago)
    today = await sell(farm, 300)
    late = await sell(farm, 300, order_date=farm.day(-5))

    trace = await farm.owner.get("/trace", flock_id=house["id"], date_to=farm.day(-10))
    assert [pick(row, "order_id", "eggs", "moved") for row in trace["items"]] == [
        (today["id"], 0, True),
        (late["id"], 300, False),
    ]
    assert (await refusal(sell(farm, 1, order_date=farm.day(-5)))).code == "insufficient_stock"


async def test_no_sale_is_moved_onto_withheld_eggs_nor_off_them(farm, house, shop):
    for days_ago in (3, 2):
        await lay(farm, house, 100, days_ago)
    first, second = await sell(farm, 100), await sell(farm, 40)
    await withdraw(farm, house, -2, -2)
    assert (await refusal(sell(farm, 1, order_date=farm.day(-3)))).code == "insufficient_stock"

    await void(farm, "/sales", first)
    (origin,) = (await farm.owner.get("/trace", order_id=second["id"]))["items"]
    assert (pick(origin, "eggs", "withheld"), await stock(farm)) == ((40, True), (100, 60))


async def test_eggs_dumped_under_a_mistaken_withdrawal_do_not_come_back(farm, house, shop):
    mistaken = await withdraw(farm, house, -3, -3)
    for days_ago in (3, 2):
        await lay(farm, house, 100, days_ago)
    await sell(farm, 60)
    await farm.owner.post("/stock/changes", kind="disposal", only="withheld")
    await void(farm, "/withdrawals", mistaken)
    await buy(farm, 1, days_ago=9)
    assert await stock(farm) == (41, 0)


async def test_a_short_count_never_puts_withheld_eggs_on_sale(farm, house):
    await withdraw(farm, house, -3, -3)
    for days_ago in (3, 2):
        await lay(farm, house, 100, days_ago)
    assert pick(await change(farm, "recount", 130), "available", "withheld") == (30, 100)
    assert pick(await change(farm, "recount", 90), "available", "withheld") == (0, 90)


async def test_a_surplus_belongs_to_no_flock_and_a_recall_says_so(farm, house, shop):
    await lay(farm, house, 100, days_ago=1)
    await change(farm, "recount", 130)
    await sell(farm, 120)
    trace = await farm.owner.get("/trace", flock_id=house["id"], date_from=farm.day(-1))
    assert (trace["totals"]["eggs"], trace["unknown_flock_eggs"]) == (100, 20)


async def test_a_voided_change_is_erased_from_every_date(farm, house, shop):
    await buy(farm, 100, days_ago=3)
    mistake = await change(farm, "breakage", 90, date=farm.day(-2))
    found = await change(farm, "recount", 50, date=farm.day(-1))
    await sell(farm, 40)
    await void(farm, "/stock/changes", mistake)
    assert await stock(farm) == (10, 0)
    await void(farm, "/stock/changes", found)
    assert await stock(farm) == (60, 0)


async def test_a_worker_records_breakage_and_undoes_only_their_own(farm, house):
    await buy(farm, 100)
    worker, eggs = await farm.client("worker"), {"grade": "Large", "quantity": 1, "unit": "dozen"}
    own = await worker.write("record_stock_change", kind="breakage", **eggs)
    assert pick(own, "change", "available") == (-12, 88)
    dumping = worker.write("record_stock_change", kind="disposal", **eggs)
    assert (await refusal(dumping)).code == "forbidden"

    other = await change(farm, "own_use", 8)
    voiding = {"kind": "stock_change", "to": "voided", "reason": "Not broken"}
    await worker.write("transition_production_record", id=own["id"], **voiding)
    refused = await refusal(worker.write("transition_production_record", id=other["id"], **voiding))
    assert (refused.code, await stock(farm)) == ("forbidden", (92, 0))


async def test_sales_pass_over_expired_eggs_unless_a_manager_allows_them(farm, house, shop):
    for days_ago in (29, 28, 3):
        await lay(farm, house, 100, days_ago)
    assert pick(await level(farm), "available", "near_date", "expired") == (200, 100, 100)
    await sell(farm, 150)
    assert [lot["eggs"] for lot in await lots(farm)] == [100, 0, 50]

    refused = await refusal(sell(farm, 60))
    assert "100 eggs are past their date" in refused.message
    assert "allow_expired" in refused.message
    line = {"customer": "Ana", "lines": [{"product": "Large", "quantity": 60}], "confirm": True}
    by_sales = (await farm.client("sales")).write("record_sale", allow_expired=True, **line)
    assert (await refusal(by_sales)).code == "forbidden"
    await sell(farm, 60, allow_expired=True)
    assert [lot["eggs"] for lot in await lots(farm)] == [40, 0, 50]


async def test_bought_eggs_expire_only_by_a_date_that_they_were_given(farm, house, shop):
    await buy(farm, 10, days_ago=400)
    await buy(farm, 20, days_ago=9, best_before=farm.day(-1))
    near = await buy(farm, 40, days_ago=8, best_before=farm.day(2), supplier="Hill Farm")
    assert pick(await level(farm), "available", "near_date", "expired") == (50, 40, 20)
    assert [lot["id"] for lot in await lots(farm, status="near_date")] == [near["id"]]

    order = await sell(farm, 15)
    origins = (await farm.owner.tool("trace_eggs", order=order["id"]))["items"]
    assert [pick(row, "eggs", "supplier") for row in origins] == [(10, None), (5, "Hill Farm")]
    assert (await farm.owner.tool("trace_eggs", lot=near["id"]))["totals"]["eggs"] == 5


async def test_one_call_dumps_all_that_has_expired_graded_or_not(farm, house):
    await lay(farm, house, 0, 40, grades=graded(10) + graded(20, "Small"))
    await lay(farm, house, 0, 39, grades=[], total_eggs=40)
    await lay(farm, house, 80, 1)
    dump = {"kind": "disposal", "only": "expired"}
    assert (await farm.owner.write("record_stock_change", **dump))["change"] == -70
    assert [lot["eggs"] for lot in await lots(farm, status="in_stock")] == [80]
    again = await refusal(farm.owner.write("record_stock_change", **dump))
    assert again.code == "insufficient_stock"


async def test_eggs_that_did_not_come_back_stay_gone_and_traced(farm, house, shop):
    await lay(farm, house, 100)
    order = await sell(farm, 30)
    await farm.owner.post(f"/sales/{order['id']}/void", reason="Wrong price", eggs_returned=False)
    (row,) = (await farm.owner.get("/trace", flock_id=house["id"]))["items"]
    assert (pick(row, "eggs", "voided"), await stock(farm)) == ((30, True), (70, 0))


async def test_a_late_sale_of_a_count_s_own_day_comes_before_it(farm, house, shop, set_clock):
    await buy(farm, 100)
    await change(farm, "recount", 80)
    day = farm.day()
    set_clock(f"{farm.day(1)}T12:00Z")
    await sell(farm, 20, order_date=day)
    assert await stock(farm) == (80, 0)


async def test_a_distant_void_leaves_other_draws_and_every_count(farm, house, shop, monkeypatch):
    monkeypatch.setattr(distant, "MAX_REPLAYED", 1)
    for days_ago in (9, 8, 7):
        await lay(farm, house, 100, days_ago)
    mistakes = [await sell(farm, eggs, order_date=farm.day(-6)) for eggs in (130, 10)]
    await sell(farm, 20, order_date=farm.day(-5))
    await recount(farm, (await lots(farm))[1], 35, days_ago=4)

    await void(farm, "/sales", mistakes[0])
    assert [lot["eggs"] for lot in await lots(farm)] == [100, 35, 100]
    await change(farm, "recount", 235, date=farm.day(-3))
    await void(farm, "/sales", mistakes[1])
    assert await stock(farm) == (235, 0)
