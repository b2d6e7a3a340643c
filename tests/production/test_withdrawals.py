from tests.production.steps import (
    correct,
    graded,
    lay,
    lots,
    pick,
    place,
    sell,
    stock,
    void,
    withdraw,
)
from tests.support.farm import refusal


async def test_eggs_laid_under_a_withdrawal_are_never_sold(farm, house, shop):
    await withdraw(farm, house, -4, -2)
    entries = [await lay(farm, house, 10, days_ago) for days_ago in (5, 4, 2, 1)]
    assert [entry["withheld"] for entry in entries] == [False, True, True, False]

    assert (await refusal(sell(farm, 21))).code == "insufficient_stock"
    await sell(farm, 20)
    assert await stock(farm) == (0, 20)


async def test_eggs_added_or_regraded_later_are_withheld_too(farm, house):
    await withdraw(farm, house)
    await lay(farm, house, 10)
    entry = await lay(farm, house, 5, mode="add")
    await correct(farm, entry, grades=graded(12) + graded(3, "Small"))
    assert (await stock(farm), await stock(farm, "Small")) == ((0, 12), (0, 3))


async def test_a_late_withdrawal_withholds_the_rest_and_names_who_has_some(farm, house, shop):
    await lay(farm, await place(farm, "House 2"), 5, days_ago=3)
    await lay(farm, house, 100, days_ago=2)
    voided = await void(farm, "/sales", await sell(farm, 50))
    order = await sell(farm, 35)

    late = await withdraw(farm, house, -2, 5)
    assert (late["eggs_withheld"], await stock(farm)) == (70, (0, 70))
    sold = late["already_sold"]
    assert [pick(row, "order_id", "customer", "eggs", "voided") for row in sold["items"]] == [
        (order["id"], "Ana", 30, False),
        (voided["id"], "Ana", 45, True),
    ]
    assert (sold["totals"]["eggs"], sold["voided_eggs"]) == (30, 45)


async def test_eggs_that_come_back_to_an_emptied_lot_stay_withheld(farm, house, shop):
    await lay(farm, house, 10)
    order = await sell(farm, 10)
    await withdraw(farm, house)
    await void(farm, "/sales", order)
    assert await stock(farm) == (0, 10)


async def test_voiding_releases_only_what_no_other_withdrawal_covers(farm, house):
    for days_ago in (2, 1):
        await lay(farm, house, 10 * days_ago, days_ago)
    mistaken = await withdraw(farm, house, -2, -1)
    await withdraw(farm, house, -1, 0)

    await void(farm, "/withdrawals", mistaken)
    assert await stock(farm) == (20, 10)
    assert [lot["eggs"] for lot in await lots(farm, status="withheld")] == [10]
    assert (await refusal(void(farm, "/withdrawals", mistaken))).code == "invalid_transition"


async def test_a_flock_shows_its_current_withdrawals(farm, house):
    await withdraw(farm, house, -9, -1)
    await void(farm, "/withdrawals", await withdraw(farm, house, 0, 3))
    current = await withdraw(farm, house, -1, 0)

    flock = await farm.owner.get(f"/flocks/{house['id']}")
    assert [each["id"] for each in flock["withdrawals"]] == [current["id"]]
    assert len((await farm.owner.get("/withdrawals", status="recorded"))["items"]) == 2
    assert len((await farm.owner.get("/withdrawals", date_to=farm.day(-2)))["items"]) == 1


async def test_a_withdrawal_starts_by_today_and_ends_after_it_starts(farm, house):
    assert (await refusal(withdraw(farm, house, 1, 2))).code == "future_date"
    assert (await refusal(withdraw(farm, house, 0, -1))).code == "invalid_input"


async def test_tracing_answers_in_both_directions(farm, house, shop):
    await farm.owner.post("/stock/lots", grade_id="Large", quantity=5, laid_on=farm.day(-9))
    for days_ago in (2, 1):
        await lay(farm, house, 20, days_ago)
    first, second = await sell(farm, 15), await sell(farm, 25)

    origins = await farm.owner.get("/trace", order_id=first["reference"].lower())
    assert [pick(row, "flock", "eggs") for row in origins["items"]] == [(None, 5), ("House 1", 10)]

    page = await farm.owner.get("/trace", flock_id=house["id"], limit=1)
    rest = await farm.owner.get("/trace", flock_id=house["id"], cursor=page["next_cursor"])
    assert page["totals"] == {"eggs": 35, "withheld_eggs": 0, "orders": 2, "customers": 1}
    assert [pick(row, "order_id", "eggs", "laid_to") for row in page["items"] + rest["items"]] == [
        (second["id"], 25, farm.day(-1)),
        (first["id"], 10, farm.day(-2)),
    ]
    latest = await farm.owner.get("/trace", flock_id=house["id"], date_from=farm.day(-1))
    assert latest["totals"]["eggs"] == 15
    assert (await refusal(farm.owner.get("/trace"))).code == "invalid_input"
