from tests.production.steps import lay, pick, place, sell, stock, worker_of
from tests.support.farm import refusal


async def treat(farm, product, flock="House 1", **more):
    return await farm.owner.write("record_treatment", flock=flock, product=product, **more)


async def test_a_treatment_makes_its_withdrawal_and_names_who_has_its_eggs(farm, house, shop):
    await lay(farm, house, 100, days_ago=2)
    order = await sell(farm, 30)
    days = {"date_from": farm.day(-4), "date_to": farm.day(), "waiting_days": 3}
    given = await treat(farm, "Tylan", kind="Treatment", **days)

    assert pick(given, "kind", "withheld_to", "eggs_withheld") == ("medicine", farm.day(3), 70)
    assert [row["order_id"] for row in given["already_sold"]["items"]] == [order["id"]]
    for tool, found in (("list_treatments", "product"), ("list_withdrawals", "medicine")):
        assert len((await farm.owner.tool(tool, **{found: "tyl"}))["items"]) == 1
        assert (await farm.owner.tool(tool, **{found: "worm"}))["items"] == []


async def test_voiding_a_treatment_first_says_what_it_would_release(farm, house):
    await lay(farm, house, 100)
    id = (await treat(farm, "Tylan", waiting_days=1))["id"]
    voiding = {"kind": "treatment", "id": id, "to": "voided", "reason": "Wrong house"}
    held = await refusal(farm.owner.write("transition_production_record", **voiding))
    assert "release 100" in held.message
    await farm.owner.write("transition_production_record", allow_unusual=True, **voiding)
    assert await stock(farm) == (100, 0)


async def test_no_waiting_days_withhold_nothing(farm, house):
    await lay(farm, house, 100)
    given = await treat(farm, "Wormer", waiting_days=0)
    assert (pick(given, "withdrawal_id", "already_sold"), await stock(farm)) == (
        (None, None),
        (100, 0),
    )


async def test_a_dose_is_due_until_it_is_given_or_the_flock_leaves(farm, house):
    other = await place(farm, "House 2")
    shot = {"kind": "vaccination", "date_from": farm.day(-30)}
    await treat(farm, "Newcastle", next_due=farm.day(5), **shot)
    await treat(farm, "Bronchitis", next_due=farm.day(-1), **shot)
    await treat(farm, "Newcastle", "House 2", next_due=farm.day(40), **shot)

    async def due(client=farm.owner, **filters):
        page = await client.tool("list_treatments", due=True, **filters)
        return [each["next_due"] for each in page["items"]]

    assert await due() == [farm.day(-1), farm.day(5), farm.day(40)]
    assert await due(date_to=farm.day()) == [farm.day(-1)]
    assert await due(await worker_of(farm, other)) == [farm.day(40)]
    await treat(farm, "bronchitis", kind="vaccination")
    await farm.owner.post(f"/flocks/{other['id']}/deplete")
    assert await due() == [farm.day(5)]


async def test_a_treatment_that_is_refused_leaves_no_withdrawal(farm, house):
    backwards = treat(farm, "Tylan", date_to=farm.day(-1), waiting_days=3)
    assert (await refusal(backwards)).code == "invalid_input"
    last_year = treat(farm, "Tylan", date_from=farm.day(-365), waiting_days=3)
    assert (await refusal(last_year)).code == "before_placement"
    assert (await farm.owner.get("/withdrawals"))["items"] == []
