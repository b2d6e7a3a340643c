import asyncio
import json
from dataclasses import replace
from functools import partial

import pytest

from cluckwork.core.errors import Forbidden
from cluckwork.transfer import imports
from cluckwork.transfer.imports.job import BATCH
from cluckwork.transfer.reading.table import MAX_FILE_BYTES
from tests.support.farm import refusal
from tests.support.postgres import connected
from tests.support.shop import amount, every_item
from tests.transfer.books import SHARED, counts, exported, load, owed

NORTHWIND = SHARED / "northwind"
DEBTS = "Customer,Date,Amount\nAna,2024-01-31,5\n"


async def test_a_dry_run_tells_the_same_and_keeps_nothing(farm):
    preview = await load(farm, "invoices", DEBTS, dry_run=True)
    assert await owed(farm) == {}
    assert await load(farm, "invoices", DEBTS) == preview | {"dry_run": False}


async def test_an_import_is_audited_and_its_repeat_writes_nothing(farm):
    await load(farm, "invoices", DEBTS)
    before = await farm.owner.get("/audit")
    assert [event["kind"] for event in before["items"][:3]] == ["import", "sales_order", "customer"]
    await load(farm, "invoices", DEBTS)
    assert await farm.owner.get("/audit") == before


async def test_an_idempotency_key_stands_for_one_file(farm):
    key = {"Idempotency-Key": "january"}
    first = await load(farm, "invoices", DEBTS, headers=key)
    assert await load(farm, "invoices", DEBTS, headers=key) == first
    other = await refusal(load(farm, "invoices", DEBTS.replace("5", "6"), headers=key))
    assert other.code == "idempotency_key_reused"


async def test_two_runs_at_once_import_once(farm):
    runs = await asyncio.gather(*(load(farm, "invoices", DEBTS) for _ in range(2)))
    assert sorted(run["created"] for run in runs) == [0, 1]
    assert await owed(farm) == {"Ana": "5.00"}


async def test_what_one_farm_imported_is_new_to_another(farm, new_farm):
    await load(farm, "invoices", DEBTS)
    assert counts(await load(await new_farm(), "invoices", DEBTS)) == {"created": 1}


async def test_options_settle_what_a_file_cannot(farm):
    file = "Who,When,Amount\nAna,01/02/2024,1.500\n"
    options = {}
    for option, hint, value in [
        ("map", "map `date=COLUMN`", ["customer=Who", "date=when"]),
        ("date_order", "date_order `dmy`", "DMY"),
        ("decimal", "decimal `comma`", "comma"),
    ]:
        assert hint in (await refusal(load(farm, "invoices", file, **options))).message
        options[option] = value
    await load(farm, "invoices", file, **options)
    assert await exported(farm, "orders", "order_date", "total") == [("2024-02-01", "1500.00")]
    assert "FIELD=COLUMN" in (await refusal(load(farm, "invoices", file, map="x"))).message


async def test_only_an_admin_with_the_scope_imports(farm):
    reader = await farm.client("manager", ["farm:read", "sales:write"])
    for client, code in [(await farm.client("sales"), "forbidden"), (reader, "insufficient_scope")]:
        assert (await refusal(load(farm, "invoices", DEBTS, client=client))).code == code
    seller = replace(farm.ctx, caller=replace(farm.ctx.caller, role="sales"))
    with pytest.raises(Forbidden):
        await imports.import_file(seller, "invoices", DEBTS.encode(), imports.ImportOptions())


async def test_a_file_may_pass_the_usual_body_limit_but_not_its_own(farm):
    padded = "Name,Padding\n" + f"Ana,{'x' * 100_000}\n" * 12
    assert counts(await load(farm, "customers", padded)) == {"created": 12}
    refused = await refusal(load(farm, "customers", bytes(MAX_FILE_BYTES + 1)))
    assert refused.status == 413


async def test_a_form_may_carry_the_file_but_no_options(farm):
    upload = partial(farm.owner.request, "POST", "/imports/invoices", files={"file": DEBTS})
    assert (await upload(data={"dry_run": "true"})).status_code == 422
    assert (await upload()).json()["created"] == 1


async def test_the_kinds_are_listed_with_their_fields(farm):
    kinds = {each["name"]: each["fields"] for each in (await farm.owner.get("/imports"))["items"]}
    assert "paid_date" in kinds["invoices"]


@pytest.mark.skipif(not NORTHWIND.exists(), reason="The Northwind files are not here.")
async def test_northwind_imports_as_it_is(farm):
    expected = json.loads((NORTHWIND / "expected.json").read_text())
    totals = {}
    for kind, count in [("customers", "customers"), ("invoices", "orders"), ("payments",) * 2]:
        data = (NORTHWIND / f"{kind}.csv").read_bytes()
        summary = await load(farm, kind, data)
        totals |= summary["totals"]
        assert counts(summary) == {"created": expected[count]}
        assert counts(await load(farm, kind, data)) == {"unchanged": expected[count]}
    assert amount(totals, "invoiced") == expected["confirmed_total"]
    assert amount(totals, "paid") == expected["paid"]
    assert len(await exported(farm, "invoices")) == expected["lines"]
    assert len(await every_item(farm.owner.get, "/sales", unpaid=True)) == expected["unpaid_orders"]
    balances = await every_item(farm.owner.get, "/customers/balances")
    assert len(balances) == expected["customers_with_orders"]
    largest = {each["customer"]: amount(each, "outstanding") for each in balances[:5]}
    assert largest == expected["largest_balances"]
    for day, buckets in expected["aging"].items():
        aging = (await farm.owner.get("/reports/aging", as_of=day))["totals"]
        assert {name: amount(aging, name) for name in buckets} == buckets


async def test_the_planner_knows_of_a_large_import_at_once(farm, database_url):
    await load(farm, "customers", "Name\n" + "".join(f"Buyer {n}\n" for n in range(BATCH)))
    async with connected(database_url) as postgres:
        explain = (
            f"EXPLAIN (FORMAT JSON) SELECT FROM customers WHERE farm_id = '{farm.ctx.farm.id}'"
        )
        (plan,) = json.loads(await postgres.fetchval(explain))
    assert plan["Plan"]["Plan Rows"] > BATCH / 2
