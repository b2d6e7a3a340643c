from tests.production.steps import correct, graded, lay, lots, pick, sell, stock, void, withdraw
from tests.support.farm import refusal

COLLECTED = {
    "flock": "House 1",
    "ungraded": [{"quantity": 31, "unit": "trays"}, {"quantity": 12}],
    "cracked": 9,
    "deaths": 2,
    "submit": True,
}
GRADED = {
    "flock": "House 1",
    "grades": [{"grade": "large", "quantity": 20, "unit": "tray"}, {"grade": "medium"}],
    "cracked": 4,
}


async def collect(farm, flock, eggs, days_ago=0):
    return await lay(farm, flock, 0, days_ago, grades=[], total_eggs=eggs)


async def grade(farm, lines, **more):
    return await farm.owner.post("/gradings", flock_id="House 1", grades=lines, **more)


async def ungraded(farm):
    return (await farm.owner.get("/stock"))["ungraded"]


async def entry_now(farm, entry):
    return await farm.owner.get(f"/daily-entries/{entry['id']}")


async def test_a_day_is_counted_in_the_house_and_graded_later(farm, house, shop):
    worker = await farm.client("worker")
    entry = await worker.write("record_daily_entry", **COLLECTED)
    assert pick(entry, "status", "total_eggs", "ungraded_eggs") == ("submitted", 951, 942)
    assert await ungraded(farm) == 942
    assert (await refusal(sell(farm, 1))).code == "insufficient_stock"

    assert (await worker.write("record_grading", **GRADED))["still_ungraded"] == 0
    assert (await stock(farm), await stock(farm, "Medium")) == ((600, 0), (338, 0))
    assert pick(await entry_now(farm, entry), "total_eggs", "cracked", "ungraded_eggs") == (
        951,
        13,
        0,
    )
    assert (await refusal(worker.write("record_grading", **GRADED))).code == "possible_duplicate"


async def test_a_recall_follows_eggs_through_grading(farm, house, shop):
    await collect(farm, house, 900, days_ago=2)
    await grade(farm, graded(100))
    order = await sell(farm, 30)
    late = await withdraw(farm, house, -2, -2)
    assert [pick(row, "order_id", "laid_to") for row in late["already_sold"]["items"]] == [
        (order["id"], farm.day(-2))
    ]
    await grade(farm, graded(None, "Small"))
    assert (late["eggs_withheld"], await stock(farm, "Small")) == (870, (0, 800))


async def test_a_grading_takes_as_many_days_as_it_needs_oldest_first(farm, house):
    for days_ago in (1, 3, 2):
        await collect(farm, house, 100, days_ago)
    done = await grade(farm, graded(4, unit="tray") + graded(None, "Small"), dirty=5)
    assert [[line["eggs"] for line in day["grades"]] for day in done["days"]] == [[95], [25, 75]]
    assert [day["laid_on"] for day in done["days"]] == [farm.day(-3), farm.day(-2)]
    assert (await refusal(grade(farm, graded(101)))).code == "insufficient_stock"


async def test_withheld_and_clean_eggs_are_never_graded_together(farm, house):
    await withdraw(farm, house, -1, -1)
    for days_ago in (2, 1):
        await collect(farm, house, 100, days_ago)
    assert (await refusal(grade(farm, graded(10)))).code == "mixed_withdrawal"
    await grade(farm, graded(10), laid_on=farm.day(-1))
    assert await stock(farm) == (0, 10)


async def test_eggs_graded_after_a_count_add_to_it(farm, house):
    await collect(farm, house, 100, days_ago=2)
    count = {"kind": "recount", "grade_id": "Large", "quantity": 7, "date": farm.day(-1)}
    await farm.owner.post("/stock/changes", **count)
    await grade(farm, graded(None))
    assert await stock(farm) == (107, 0)


async def test_a_correction_undoes_a_grading_and_a_void_erases_it(farm, house):
    entry = await collect(farm, house, 100, days_ago=2)
    await grade(farm, graded(60), cracked=4)
    await correct(farm, await entry_now(farm, entry), grades=graded(6, "Small"))
    assert (await stock(farm), await stock(farm, "Small"), await ungraded(farm)) == (
        (0, 0),
        (6, 0),
        90,
    )

    await correct(farm, await entry_now(farm, entry), ungraded=[{"quantity": 30}])
    assert ((await entry_now(farm, entry))["total_eggs"], await ungraded(farm)) == (40, 30)
    await void(farm, "/daily-entries", entry)
    assert await lots(farm, status="in_stock") == []


async def test_grades_that_miss_the_total_are_a_miscount_unless_the_rest_is_stated(farm, house):
    await collect(farm, house, 100)
    short = lay(farm, house, 10, total_eggs=15, mode="add")
    assert (await refusal(short)).code == "grades_do_not_match"
    await lay(farm, house, 10, total_eggs=15, ungraded=[{"quantity": 5}], mode="add")
    assert (await stock(farm), await ungraded(farm)) == ((10, 0), 105)
