from tests.production.steps import correct, lay, live_birds, pick, place, void
from tests.support.farm import refusal


async def move(farm, flock, kind, birds, days_ago=0):
    path = f"/flocks/{flock['id']}/movements"
    return await farm.owner.post(path, kind=kind, birds=birds, date=farm.day(-days_ago), reason="x")


async def opening_birds(farm):
    entries = (await farm.owner.get("/daily-entries", status="submitted"))["items"]
    return [entry["opening_birds"] for entry in reversed(entries)]


async def test_live_birds_follow_deaths_culls_and_adjustments(farm, house):
    await lay(farm, house, 10, deaths=3)
    await move(farm, house, "cull", 10)
    assert (await move(farm, house, "adjustment", 5))["live_birds"] == 992

    moved = (await farm.owner.get(f"/flocks/{house['id']}/movements"))["items"]
    assert [pick(each, "kind", "change") for each in moved] == [("adjustment", 5), ("cull", -10)]
    assert (await refusal(move(farm, house, "cull", 993))).code == "too_few_birds"
    assert (await refusal(move(farm, house, "cull", -1))).code == "invalid_input"


async def test_birds_cannot_fall_below_zero_on_any_past_day(farm, house):
    await move(farm, house, "adjustment", 500, days_ago=1)
    refused = await refusal(move(farm, house, "cull", 1200, days_ago=5))
    assert f"-200 birds on {farm.day(-5)}" in refused.message


async def test_opening_birds_stay_true_when_an_earlier_day_changes(farm, house):
    await lay(farm, house, 10, days_ago=1, deaths=1)
    await lay(farm, house, 10)
    earlier = await lay(farm, house, 10, days_ago=3, deaths=10)
    assert await opening_birds(farm) == [1000, 990, 989]

    await correct(farm, earlier, deaths=4)
    await move(farm, house, "cull", 100, days_ago=1)
    assert await opening_birds(farm) == [1000, 996, 895]

    await void(farm, "/daily-entries", earlier)
    await farm.owner.patch(f"/flocks/{house['id']}", initial_count=2000, version=1)
    assert await opening_birds(farm) == [2000, 1899]
    assert await live_birds(farm, house) == 1899


async def test_an_edit_cannot_contradict_the_flock_s_records(farm, house):
    await lay(farm, house, 10, days_ago=5, deaths=10)

    async def refused(**fields):
        return (await refusal(farm.owner.patch(f"/flocks/{house['id']}", version=1, **fields))).code

    assert await refused(initial_count=9) == "too_few_birds"
    assert await refused(placement_date=farm.day(-4)) == "records_outside_dates"
    assert await refused(placement_date=farm.day(1)) == "future_date"
    assert await refused(depleted_on=farm.day()) == "invalid_input"


async def test_a_depleted_flock_takes_entries_only_up_to_its_last_day(farm, house):
    path = f"/flocks/{house['id']}"
    assert (await farm.owner.post(f"{path}/deplete"))["depleted_on"] == farm.day()
    await farm.owner.patch(path, depleted_on=farm.day(-3), version=2)

    await lay(farm, house, 10, days_ago=3)
    assert (await refusal(lay(farm, house, 10, days_ago=2))).code == "after_depletion"
    assert (await farm.owner.post(f"{path}/archive"))["depleted_on"] == farm.day(-3)
    assert (await refusal(lay(farm, house, 10, days_ago=4))).code == "archived"
    assert (await farm.owner.post(f"{path}/activate"))["depleted_on"] is None


async def test_only_an_unused_flock_can_be_deleted(farm, house):
    await lay(farm, house, 10)
    await farm.owner.delete(f"/flocks/{(await place(farm, 'Spare'))['id']}")
    assert (await refusal(farm.owner.delete(f"/flocks/{house['id']}"))).code == "in_use"
    assert [flock["name"] for flock in (await farm.owner.get("/flocks"))["items"]] == ["House 1"]


async def test_an_archived_flocks_draft_waits_until_the_flock_is_back(farm, house):
    draft = await lay(farm, house, 10, submit=False)
    submit = f"/daily-entries/{draft['id']}/submit"
    await farm.owner.post(f"/flocks/{house['id']}/archive")
    assert (await refusal(farm.owner.post(submit))).code == "archived"

    await farm.owner.post(f"/flocks/{house['id']}/activate")
    assert (await farm.owner.post(submit))["status"] == "submitted"


async def test_a_house_s_name_finds_its_current_flock(farm, house):
    await lay(farm, house, 900, days_ago=9)
    pullets = {"placement_date": farm.day(), "initial_count": 800, "hatch_date": farm.day(-119)}
    same_name = farm.owner.write("save_flocks", items=[{"name": "House 1"} | pullets])
    assert "give their house and no name" in (await refusal(same_name)).message

    await farm.owner.post(f"/flocks/{house['id']}/deplete")
    saved = await farm.owner.write("save_flocks", items=[{"house": "House 1"} | pullets])
    assert saved["items"][0]["name"] == f"House 1 ({farm.day()[:7]})"
    entry = await farm.owner.write("record_daily_entry", flock="house 1", total_eggs=9)
    assert entry["flock_id"] == saved["items"][0]["id"]

    await farm.owner.post("/flocks", name="Ducks", house="The Barn", **pullets)
    given = await farm.owner.write("record_treatment", flock="the barn", product="Wormer")
    assert given["flock"] == "Ducks"

    await farm.owner.post("/flocks", name="Bantams", house="House 1", **pullets)
    two = farm.owner.write("record_daily_entry", flock="House 1", total_eggs=9)
    assert (await refusal(two)).code == "ambiguous_name"


async def test_birds_sold_on_an_order_leave_their_flock_until_it_is_voided(farm, house, shop):
    await farm.owner.post("/products", name="Spent hen", price="2.00")
    sale = {"customer": "Ana", "confirm": True}
    hens = {"product": "Spent hen", "flock": "House 1"}
    order = await farm.owner.write("record_sale", lines=[hens | {"quantity": 200}], **sale)
    assert await live_birds(farm, house) == 800
    too_many = farm.owner.write("record_sale", lines=[hens | {"quantity": 801}], **sale)
    assert (await refusal(too_many)).code == "too_few_birds"
    await farm.owner.post(f"/sales/{order['id']}/void", reason="Fell through")
    assert await live_birds(farm, house) == 1000
