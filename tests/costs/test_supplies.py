from itertools import permutations

from cluckwork.production.assignments import assign_flocks
from tests.costs.office import Office, amount
from tests.support.farm import refusal


async def test_bags_are_bought_and_kilograms_are_used(office):
    lines = [{"supply": "mash", "quantity": 120, "unit": "bags"}]
    bought = await office.owner.write(
        "record_expense",
        amount="2640",
        supplier="Valley Mill",
        due_date=office.day(30),
        lines=lines,
    )
    assert (bought["category"], amount(bought["outstanding"])) == ("Feed", "2640.00")
    assert await office.costs() == "0.00"

    await office.use("140.5")
    mash = await office.store()
    assert (mash["on_hand"], mash["unit"], amount(mash["value"])) == (5859.5, "kg", "2578.18")
    assert mash["days_left"] == 41
    assert await office.costs() == "61.82"


async def test_days_left_follow_each_flocks_recent_use(office):
    await office.buy(3000, "900", -40)
    await office.use(1000, -30, flock=None)
    for days in (-2, -1, 0):
        await office.use(100, days)
    await office.use(100, -2, flock="House 2")
    await office.use(100, -1, flock="House 2")  # Today's is not in yet.
    mash = await office.store()
    assert (mash["on_hand"], mash["daily_use"], mash["days_left"]) == (1500, 200, 7)


async def test_use_with_nothing_in_store_waits_for_a_purchase(office):
    assert (await office.use(80, -5))["not_costed"] == 80
    report = await office.profit()
    assert [(each["supply"], each["quantity"]) for each in report["not_costed"]] == [("Mash", 80)]
    assert ((await office.store())["on_hand"], await office.costs()) == (0, "0.00")

    await office.buy(100, "50", -2)
    assert (await office.profit())["not_costed"] == []
    assert ((await office.store())["on_hand"], await office.costs()) == (20, "40.00")
    earlier = await office.profit(-9, -3)
    assert (amount(earlier["totals"]["costs"]), earlier["not_costed"][0]["quantity"]) == (
        "0.00",
        80,
    )


async def test_the_order_of_entry_does_not_matter(new_farm):
    steps = [
        lambda office: office.buy(3, "100", -9),
        lambda office: office.buy(7, "300", -6),
        lambda office: office.use(1, -8),
        lambda office: office.use(4, -7),
    ]
    for order in list(permutations(steps))[::5]:
        office = await Office.open(await new_farm())
        for step in order:
            await step(office)
        by_day = [await office.costs(days, days) for days in (-8, -7, -6)]
        assert by_day == ["33.33", "66.67", "85.71"]
        assert amount((await office.store())["value"]) == "214.29"


async def test_voiding_a_purchase_moves_its_use_to_the_next(office):
    first = await office.buy(100, "50", -9)
    await office.buy(60, "60", -8)
    used = await office.use(80, -5)
    await office.void("expenses", first)
    assert (await office.costs(), (await office.store())["not_costed"]) == ("60.00", 20)
    await office.void("supply-uses", used)
    mash = await office.store()
    assert (await office.costs(), mash["on_hand"], amount(mash["value"])) == ("0.00", 60, "60.00")


async def test_feed_in_a_daily_entry_counts_while_the_entry_does(office):
    await office.buy(1000, "500", -9)
    feed = [{"supply_id": "Mash", "quantity": 2, "unit": "bag"}]
    entry = await office.lay(600, feed=feed, submit=False)
    assert await office.costs() == "0.00"
    await office.owner.post(f"/daily-entries/{entry['id']}/submit")
    await office.lay(600, feed=feed, mode="add")
    totals = (await office.profit())["totals"]
    assert (amount(totals["feed_cost"]), amount(totals["feed_cost_per_dozen"])) == (
        "100.00",
        "1.00",
    )

    (use,) = (await office.owner.get("/supply-uses"))["items"]
    assert (await refusal(office.void("supply-uses", use))).code == "part_of_entry"
    await office.void("daily-entries", entry)
    assert ((await office.store())["on_hand"], await office.costs()) == (1000, "0.00")


async def test_a_unit_that_the_supply_lacks_is_refused_with_those_it_has(office):
    refused = await refusal(office.use(2, unit="sack"))
    assert (refused.code, "kg or bag" in refused.message) == ("unknown_unit", True)
    await office.buy(2000, "100")
    assert (await office.use("0.25", unit="tonnes"))["quantity"] == 250
    path = f"/supplies/{office.mash['id']}"
    assert (await refusal(office.owner.patch(path, version=1, unit="lb"))).code == "fixed"


async def test_slips_in_use_are_held(office):
    def use(kg, **more):
        return office.owner.write("record_supply_use", supply="Mash", quantity=kg, **more)

    await use(140, flock="House 1")
    assert (await refusal(use(140, flock="House 1"))).code == "possible_duplicate"
    held = await refusal(use(140, flock="House 1", unit="bag"))
    assert (held.code, "7000 kg" in held.message) == ("unusual", True)
    assert (await refusal(use(9, date=office.day(-91)))).code == "unusual"
    assert (await office.store())["not_costed"] == 140


async def test_a_worker_records_only_for_their_own_flocks(office):
    worker = await office.farm.client("worker")
    await assign_flocks(office.farm.ctx, worker.user_id, ["House 1"])
    theirs = await office.use(5, flock="House 2")
    await worker.write("record_supply_use", supply="Mash", quantity=7, flock="House 1")
    await refusal(worker.write("record_supply_use", supply="Mash", quantity=7, flock="House 2"))
    assert [each["quantity"] for each in (await worker.get("/supply-uses"))["items"]] == [7]
    assert (await refusal(worker.get(f"/supply-uses/{theirs['id']}"))).code == "not_found"
