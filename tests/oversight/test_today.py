import json

from tests.production.test_insights import flock_with


async def topics(client):
    told = (await client.tool("read_today"))["needs_attention"]
    return {each["topic"]: each["message"] for each in told}


async def test_each_role_is_told_what_is_its_business(farm):
    owner = farm.owner
    await flock_with(farm, [900] * 10 + [820] * 3)
    await owner.post("/customers", name="Ana")
    await owner.post("/products", name="Trays", price="6", grade_id="Large", unit="tray")
    sale = {"customer": "Ana", "lines": [{"product": "Trays", "quantity": 2}]}
    await owner.write("record_sale", **sale, order_date=farm.day(-2))
    await owner.write("record_expense", category="Repairs", amount="40", due_date=farm.day(3))
    seller = await farm.client("sales")
    slip = await seller.write("record_sale", **sale)
    await seller.write("transition_sales_order", id=slip["id"], to="voided", reason="A slip")

    told = await topics(owner)
    assert told == {
        "flock_warning": f"House 1 has laid 82.0% since {farm.day(-3)}, against its usual 90.0%.",
        "newly_overdue": "Fallen overdue in the last week: Ana (12.00 USD).",
        "missing_entries": "No entry yet today for House 1.",
        "bills_due": "Bills of 40.00 USD are due within a week, or overdue: "
        f"Repairs (40.00 USD on {farm.day(3)}).",
        "own_correction": told["own_correction"],
    }
    assert told["own_correction"].startswith("Sales voided their own order: ")
    assert set(await topics(seller)) == {"flock_warning", "newly_overdue"}
    assert set(await topics(await farm.client("worker"))) == {"flock_warning", "missing_entries"}
    assert "bills_due" not in await topics(await farm.client("owner", ["farm:read"]))


async def test_a_depleted_flock_is_not_asked_for_and_many_flocks_stay_small(farm):
    placed = {"placement_date": farm.day(-9), "initial_count": 10}
    gone = await farm.owner.post("/flocks", name="Gone", **placed)
    await farm.owner.post(f"/flocks/{gone['id']}/deplete")
    assert await topics(farm.owner) == {}

    for number in range(40):
        await farm.owner.post("/flocks", name=f"{number} {'long' * 45}", **placed)
    briefing = await farm.owner.tool("read_today")
    assert len(json.dumps(briefing)) < 1000
    assert briefing["needs_attention"][0]["message"].endswith("and 36 more.")


async def test_the_first_steps_stay_until_the_farm_can_sell(farm, visit):
    visitor, step = await visit(farm.owner), "Count the eggs that you have"
    await farm.owner.post("/products", name="Trays", price="6", grade_id="Large", unit="tray")
    await farm.owner.write("record_opening_balances", items=[{"customer": "Ana", "amount": "5"}])
    page = (await visitor.get("/")).text
    assert step in page
    assert "Owed to you" in page

    await farm.owner.post("/stock/lots", grade_id="Large", quantity=30)
    assert step not in (await visitor.get("/")).text
