"""Only an owner or manager, through a token with the scope, learns a cost."""

import re

import pytest

from cluckwork.core.access import SCOPES
from cluckwork.oversight.kinds import KINDS
from tests.costs.office import Office
from tests.guards.calls import call_tool
from tests.guards.surface import API, assembled

WITHOUT_COSTS = [name for name in SCOPES if not name.startswith("costs:")]
# The purchase, its use and what is left, the payment, the count, the eggs, and a supplier's phone.
SECRETS = ["7391.37", "739.14", "6652.23", "4813.59", "8642.97", "9173.51", "555-0173"]


@pytest.fixture(scope="module")
async def costly(new_farm):
    office = await Office.open(await new_farm())
    await office.owner.patch(f"/suppliers/{office.mill['id']}", version=1, phone="555-0173")
    await office.buy(1000, "7391.37", -2, supplier="Valley Mill")
    await office.lay(600, feed=[{"supply_id": "Mash", "quantity": 100}])
    await office.pay("4813.59")
    await office.move("count", "8642.97")
    await office.spend("9173.51", supplier="Valley Mill", eggs={"grade": "Large", "quantity": 30})
    events = (await office.owner.get("/audit", limit=100))["items"]
    office.records = {(each["kind"], each["record_id"]) for each in events if each["kind"] in KINDS}
    office.exports = [each.name for kind in KINDS.values() for each in kind.exports] + ["audit"]
    return office


async def everything_told(office, client):
    """Every read that needs no arguments, every export, and all there is of each record."""
    paths = [
        route.path.removeprefix(API)
        for route in assembled().rest
        if route.method == "GET" and "{" not in route.path
    ]
    paths += [f"/exports/{name}" for name in office.exports]
    calls = [(tool.name, {}) for tool in assembled().tools if tool.read_only]
    for kind, id in office.records:
        record = f"{KINDS[kind].api_path}/{id}"
        paths += [record, f"{record}/history", f"{record}/transitions", f"/audit?record_id={id}"]
        calls += [
            ("cluckwork_read_history", {"kind": kind, "id": id}),
            ("cluckwork_read_details", {"kind": kind, "ids": [id]}),
        ]
    use = {"supply": "Mash", "quantity": 100, "idempotency_key": "k", "dry_run": True}
    calls += [
        ("cluckwork_record_supply_use", use | more)
        for more in ({}, {"flock": "House 1", "unit": "bag"})
    ]
    told = [(await client.request("GET", path)).text for path in paths]
    return "".join(told + [(await call_tool(client, *call)).text for call in calls])


async def test_an_owner_with_the_scope_is_told_everything(costly):
    told = await everything_told(costly, costly.owner)
    assert [secret for secret in SECRETS if secret not in told] == []


@pytest.mark.parametrize(
    ("role", "scopes"), [("sales", SCOPES), ("worker", SCOPES), ("owner", WITHOUT_COSTS)]
)
async def test_others_are_told_no_cost(costly, role, scopes):
    told = await everything_told(costly, await costly.farm.client(role, tuple(scopes)))
    assert '"on_hand":900' in told
    assert [secret for secret in SECRETS if secret in told] == []


async def test_a_workers_pages_show_quantities_and_no_cost(costly, visit):
    worker = await visit(await costly.farm.client("worker"))
    for path in ("/supplies", f"/supplies/{costly.mash['id']}"):
        html = (await worker.get(path)).text
        assert ("900" in html, "652.23" in html) == (True, False)
    assert "652.23" in (await (await visit(costly.owner)).get("/supplies")).text


async def test_a_token_that_may_only_write_is_told_no_figure_but_its_own(office):
    await office.bill("7391.37", -1)
    await office.buy(1000, "4813.59", -1, paid_by="bank_transfer")
    await office.move("count", "8642.97")
    paid = {"supplier": "Valley Mill", "method": "bank_transfer"}
    probes = [
        ("save_suppliers", {"items": [{"name": "Valley Mill"}]}),
        ("pay_supplier", paid | {"amount": "1"}),
        ("pay_supplier", paid | {"amount": "99999"}),
        ("record_cash_movement", {"kind": "count", "amount": "0", "allow_unusual": True}),
        ("record_cash_movement", {"kind": "drawing", "amount": "99999"}),
        ("record_expense", {"category": "Repairs", "amount": "1"}),
        ("record_expense", {"lines": [{"supply": "Mash", "quantity": 1000, "amount": "1"}]}),
    ]

    async def told_figures(client):
        preview = {"idempotency_key": "k", "dry_run": True}
        replies = [await call_tool(client, f"cluckwork_{n}", a | preview) for n, a in probes]
        return [bool(re.search(r"739[01]\.37|4813\.59|8642\.97", each.text)) for each in replies]

    writer = await office.farm.client("owner", ("farm:read", "costs:write"))
    assert await told_figures(office.owner) == [True] * len(probes)
    assert await told_figures(writer) == [False] * len(probes)


async def test_the_exported_trail_has_no_cost_event_without_the_scope(costly):
    async def kinds_in_trail(client):
        text = (await client.request("GET", "/exports/audit")).text
        return {kind for kind in ("flock", "expense", "supplier_payment") if f",{kind}," in text}

    assert await kinds_in_trail(costly.owner) == {"flock", "expense", "supplier_payment"}
    assert await kinds_in_trail(await costly.farm.client("owner", WITHOUT_COSTS)) == {"flock"}
