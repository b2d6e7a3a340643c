"""A worker who looks after House 1 learns nothing of House 2, through either interface."""

from types import SimpleNamespace
from uuid import uuid4

import pytest

from cluckwork.core.errors import Invalid
from cluckwork.production.assignments import assign_flocks
from tests.production.steps import lay, lots, pick, place, sell, withdraw, worker_of
from tests.support.farm import refusal


@pytest.fixture
async def other(farm, house):
    """House 2 and its records, beside the same for House 1 and a lot with no flock."""
    flock = await place(farm, "House 2")
    entry = await lay(farm, flock, 20, days_ago=2)
    await lay(farm, house, 10, days_ago=1)
    await withdraw(farm, house)
    await farm.owner.post("/stock/lots", grade_id="Large", quantity=5)
    lot, _, flockless = await lots(farm)
    withdrawal = await withdraw(farm, flock)
    records = {"flock": flock, "entry": entry, "withdrawal": withdrawal}
    records |= {"lot": lot, "flockless": flockless}
    return SimpleNamespace(**{name: record["id"] for name, record in records.items()})


@pytest.fixture
async def worker(farm, house):
    return await worker_of(farm, house)


async def test_lists_and_reports_hold_only_a_worker_s_flocks(worker, other):
    assert [flock["name"] for flock in (await worker.tool("list_flocks"))["items"]] == ["House 1"]
    for path, tool in {
        "/daily-entries": "list_daily_entries",
        "/stock/lots": "list_egg_lots",
        "/withdrawals": "list_withdrawals",
        "/reports/production": "read_production",
    }.items():
        for page in (await worker.get(path), await worker.tool(tool)):
            assert [row["flock"] for row in page["items"]] == ["House 1"]
        assert (await worker.get(path, flock_id=other.flock))["items"] == []
        assert (await worker.tool(tool, flock=other.flock))["items"] == []

    for filters, eggs in (({}, 10), ({"flock": other.flock}, 0)):
        report = await worker.tool("read_production", group_by="day", **filters)
        assert report["totals"]["eggs"] == sum(day["eggs"] for day in report["items"]) == eggs


async def test_another_flock_s_records_look_missing(farm, worker, other):
    day = {"date_from": farm.day(), "date_to": farm.day()}
    for hidden, call in [
        (other.flock, lambda id: worker.get(f"/flocks/{id}")),
        (other.flock, lambda id: worker.get(f"/flocks/{id}/movements")),
        (other.flock, lambda id: worker.get("/trace", flock_id=id)),
        (other.flock, lambda id: worker.post("/daily-entries", flock_id=id, total_eggs=1)),
        (other.flock, lambda id: worker.write("record_daily_entry", flock=id, total_eggs=1)),
        (other.flock, lambda id: worker.write("record_withdrawal", flock=id, **day)),
        (other.entry, lambda id: worker.get(f"/daily-entries/{id}")),
        (other.entry, lambda id: worker.delete(f"/daily-entries/{id}")),
        (other.entry, lambda id: worker.write("transition_daily_entry", id=id, to="submitted")),
        (other.entry, lambda id: worker.tool("read_history", kind="daily_entry", id=id)),
        (other.withdrawal, lambda id: worker.get(f"/withdrawals/{id}")),
        (other.lot, lambda id: worker.get(f"/stock/lots/{id}")),
        (other.lot, lambda id: worker.tool("list_movements", kind="egg_lot", id=id)),
        (other.flockless, lambda id: worker.get(f"/stock/lots/{id}")),
    ]:
        refused, missing = await refusal(call(hidden)), await refusal(call(str(uuid4())))
        assert (refused.code, refused.message) == ("not_found", missing.message)


async def test_another_flock_s_name_is_neither_found_nor_suggested(worker, other):
    refused = await refusal(worker.write("record_daily_entry", flock="House 2", total_eggs=1))
    assert refused.code == "unknown_name"
    assert [each["name"] for each in refused.body["candidates"]] == ["House 1"]


async def test_a_worker_sells_any_eggs_but_traces_only_their_own(farm, worker, other, shop):
    assert 35 in [row["available"] for row in (await worker.tool("read_stock"))["items"]]
    await worker.write("record_sale", customer="Ana", lines=[{"product": "Large", "quantity": 1}])

    trace = await worker.tool("trace_eggs", order=(await sell(farm, 34))["id"])
    assert [pick(row, "flock", "eggs") for row in trace["items"]] == [("House 1", 10)]
    assert trace["totals"]["eggs"] == 10


async def test_a_new_assignment_bites_at_once_even_on_a_replay(farm, worker, other):
    entry = {"flock": "House 1", "total_eggs": 1, "idempotency_key": "once"}
    await worker.write("record_daily_entry", **entry)
    await assign_flocks(farm.ctx, worker.email, ["House 2"])
    assert (await refusal(worker.write("record_daily_entry", **entry))).code == "forbidden"

    await assign_flocks(farm.ctx, worker.email, [])
    assert len((await worker.get("/flocks"))["items"]) == 2


async def test_only_workers_are_assigned_flocks(farm, house):
    with pytest.raises(Invalid, match="Only workers"):
        await assign_flocks(farm.ctx, farm.owner.email, ["House 1"])
