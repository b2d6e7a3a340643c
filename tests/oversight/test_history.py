import json

from tests.support.farm import refusal


async def test_history_tells_who_changed_what_without_free_text(farm):
    customer = await farm.owner.post("/customers", name="Ana", note="MARKER")
    manager = await farm.client("manager")
    await manager.patch(
        f"/customers/{customer['id']}", version=1, name="Anna", phone="MARKER", credit_limit="90"
    )
    history = await farm.owner.tool("read_history", kind="customer", id="anna")
    edit, creation = history["items"]
    assert (edit["user"], edit["via"], creation["action"]) == (
        "Manager",
        "personal_token",
        "created",
    )
    assert edit["changed"] == ["credit_limit", "name", "phone"]
    assert edit["before"] == {"name": "Ana", "credit_limit": None}
    assert edit["after"] == {"name": "Anna", "credit_limit": {"amount": "90.00", "currency": "USD"}}
    assert "MARKER" not in json.dumps(history)
    assert history == await farm.owner.get(f"/customers/{customer['id']}/history")


async def test_history_hides_money_from_a_worker(farm):
    customer = await farm.owner.post("/customers", name="Ana", credit_limit="90")
    payment = await farm.owner.post(
        f"/customers/{customer['id']}/payments",
        amount="5",
        method="cash",
        keep_surplus_as_credit=True,
    )
    worker = await farm.client("worker")
    history = await worker.tool("read_history", kind="customer", id=customer["id"])
    assert "credit_limit" not in json.dumps(history)
    refused = await refusal(worker.tool("read_history", kind="payment", id=payment["id"]))
    assert refused.code == "forbidden"


async def test_every_kind_of_record_has_a_readable_history(farm):
    owner = farm.owner
    flock = await owner.post("/flocks", name="H1", placement_date=farm.day(-9), initial_count=100)
    await owner.post(f"/flocks/{flock['id']}/movements", kind="cull", birds=2, reason="Sick")
    grades = [{"grade_id": "Large", "quantity": 2, "unit": "tray"}]
    entry = await owner.post("/daily-entries", flock_id=flock["id"], grades=grades, submit=True)
    days = {"date_from": farm.day(-5), "date_to": farm.day(-4)}
    withdrawal = await owner.post(f"/flocks/{flock['id']}/withdrawals", **days)
    lot = await owner.post("/stock/lots", grade_id="Large", quantity=60)
    await owner.post(f"/stock/lots/{lot['id']}/movements", kind="breakage", quantity=1, reason="x")
    await owner.post("/products", name="Large", price="6", grade_id="Large", unit="tray")
    await owner.post("/customers", name="Ana")
    lines = [{"product_id": "Large", "quantity": 1}]
    sale = await owner.post(
        "/sales", customer_id="Ana", lines=lines, confirm=True, payment={"method": "cash"}
    )
    records = {
        "flock": "H1",
        "daily_entry": entry["id"],
        "withdrawal": withdrawal["id"],
        "egg_lot": lot["id"],
        "product": "Large",
        "grade": "Large",
        "unit": "tray",
        "sales_order": sale["reference"],
        "payment": sale["payment"]["id"],
    }
    for kind, id in records.items():
        events = (await owner.tool("read_history", kind=kind, id=id))["items"]
        assert events[-1]["action"] == "created", kind
        assert all(event["after"] for event in events), kind


async def test_the_audit_trail_filters_by_person_and_day(farm):
    manager = await farm.client("manager")
    await manager.post("/customers", name="Ana", note="Pays late")
    (event,) = (await farm.owner.get("/audit", user_id=str(manager.user_id)))["items"]
    assert (event["kind"], event["after"]["note"]) == ("customer", "Pays late")
    assert (await farm.owner.get("/audit", date_from=farm.day(-1), date_to=farm.day()))["items"]
    assert not (await farm.owner.get("/audit", date_to=farm.day(-2)))["items"]
    assert not (await farm.owner.get("/audit", date_from=farm.day(2)))["items"]
