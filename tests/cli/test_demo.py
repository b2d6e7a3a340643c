"""The sample farm is written once, with holds on, and these tests then run on it in order."""

import asyncio
import json
import re
import shlex
import tempfile
from contextlib import ExitStack, asynccontextmanager
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from cluckwork.core import clock, holds
from cluckwork.core.errors import Conflict
from cluckwork.demo.folder import sample_farm
from cluckwork.identity import farms
from cluckwork.oversight.verification import verify
from tests.support.farm import Client
from tests.support.process import free_port, served
from tests.support.server import serving


@asynccontextmanager
async def visiting(data_dir):
    with ExitStack() as held:
        sample = await asyncio.to_thread(held.enter_context, sample_farm(data_dir / "demo"))
        async with serving(sample.database_url) as server:
            yield Client(server, sample.token, "", None), await farms.operate(server.db, "demo")


@pytest.fixture(scope="module")
async def data_dir():
    """A hold anywhere in the year fails this, except that of a date being long ago."""
    operate = farms.operate

    async def holding(*arguments):
        return (await operate(*arguments)).attempting(holds_unusual=True, holds_duplicates=True)

    with tempfile.TemporaryDirectory(prefix="cluckwork-demo-") as folder:
        Path(folder).chmod(0o755)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(farms, "operate", holding)
            patch.setattr(holds, "OLD_DAYS", 1000)
            async with visiting(Path(folder)):
                pass
        yield Path(folder)


def amount(money):
    return Decimal(money["amount"])


async def test_a_year_of_work_is_not_held_and_shows_each_feature(data_dir):
    async with visiting(data_dir) as (owner, ctx):
        today = ctx.farm.today()
        year = {"date_from": str(today - timedelta(365)), "date_to": str(today)}

        async def items(tool, **arguments):
            return (await owner.tool(tool, **arguments))["items"]

        topics = [each["topic"] for each in (await owner.tool("read_today"))["needs_attention"]]
        assert {"deliveries", "treatments_due", "bills_due"} <= set(topics)
        assert not {"shortage", "late_deliveries"} & set(topics)
        (warning,) = (await owner.tool("read_flock_warnings"))["warnings"]
        assert (warning["flock"], warning["sign"]) == ("House 2", "fall_in_lay")

        stock = await owner.tool("read_stock")
        assert stock["ungraded"] > 0
        assert all(each["expired"] == each["near_date"] == 0 for each in stock["items"])
        large = next(each for each in stock["items"] if each["grade"] == "Large")
        assert min(large["available"], large["withheld"]) > 0

        aging = (await owner.tool("read_aging"))["totals"]
        for bucket in ("not_due", "days_1_30", "days_31_60", "days_61_90", "days_over_90"):
            assert amount(aging[bucket]) > 0
        assert len(await items("list_customers", search="maria")) == 2
        for only in ({"kind": "credit_note"}, {"kind": "write_off"}, {"status": "returned"}):
            assert len(await items("list_payments", **year, **only)) == 1
        assert len(await items("list_standing_orders")) == 5
        assert len(await items("list_prices", customer="Prairie Wholesale")) >= 5

        assert 3 <= len(await items("list_bank_lines", status="open")) <= 7
        assert len(await items("list_bank_lines", status="matched")) >= 10

        totals = (await owner.tool("read_profit", **year))["totals"]
        assert 0.05 < amount(totals["profit"]) / amount(totals["sales"]) < 0.3
        assert all(amount(each["balance"]) > 0 for each in await items("read_cash"))
        assert (await items("read_supplies"))[0]["not_costed"] == 0
        assert timedelta(10) <= today - ctx.farm.closed_through <= timedelta(41)
        assert await verify(ctx) == []


async def test_default_replies_are_small(data_dir):
    async with visiting(data_dir) as (owner, _):
        needed = {
            "customer": "Prairie Wholesale",
            "order": "INV-00100",
            "kind": "flock",
            "id": (await owner.tool("list_flocks"))["items"][0]["id"],
        }
        needed["ids"] = [needed["id"]]
        sizes = {}
        for tool in (await owner.rpc("tools/list")).json()["result"]["tools"]:
            if tool["annotations"]["readOnlyHint"]:
                arguments = {name: needed[name] for name in tool["inputSchema"].get("required", ())}
                if tool["name"] == "cluckwork_trace_eggs":
                    arguments["flock"] = "House 1"
                call = {"name": tool["name"], "arguments": arguments}
                result = (await owner.rpc("tools/call", call)).json()["result"]
                assert not result.get("isError"), result
                sizes[tool["name"]] = len(result["content"][0]["text"].encode())
    assert len(sizes) > 30
    assert sizes["cluckwork_read_today"] < 4000
    assert {name: size for name, size in sizes.items() if size > 12_000} == {}


async def test_the_demo_serves_what_it_prints_and_is_current_weeks_later(
    cli, data_dir, monkeypatch
):
    real_books = f"postgresql://nobody@127.0.0.1:{free_port()}/never-opened"
    async with served("demo", data_dir=data_dir, database_url=real_books) as server:
        client = json.loads(re.search(r"^\{$.*^\}$", server.output, re.M | re.S)[0])
        connection = client["mcpServers"]["cluckwork"]
        assert connection["url"] == f"{server.url}/mcp"
        token = connection["headers"]["Authorization"].removeprefix("Bearer ")
        owner = Client(server, token, "", None)

        _, *first_call = shlex.split(re.search(r".* call cluckwork_.*", server.output)[0])
        assert len(json.loads((await cli(*first_call)).out)["items"]) == 3
        await owner.post("/daily-entries", flock="House 1", total_eggs=7)  # Today is still free.

        with pytest.raises(Conflict, match="demo is running"), sample_farm(data_dir / "demo", True):
            pass

    later = clock.now() + timedelta(days=42)
    monkeypatch.setattr(clock, "now", lambda: later)
    async with visiting(data_dir) as (owner, ctx):
        today = ctx.farm.today()
        since = str(today - timedelta(42))
        entries = (await owner.get("/daily-entries", date_from=since, limit=100))["items"]
        assert len(entries) == 2 * 42
        assert [entry["total_eggs"] for entry in entries].count(7) == 1
        assert str(ctx.farm.closed_through) >= since

        sold = await owner.tool(
            "list_sales_orders",
            limit=50,
            customer="Corner Shop",
            date_from=since,
            status="confirmed",
        )
        assert len({order["order_date"] for order in sold["items"]}) == len(sold["items"]) == 6 * 4
        deliveries = await owner.tool("read_deliveries")
        assert deliveries["stops"] > 0 == deliveries["late"]
        stock = (await owner.tool("read_stock"))["items"]
        assert all(each["expired"] == each["withheld"] == 0 for each in stock)
        assert (await owner.tool("read_supplies"))["items"][0]["days_left"] > 7
        assert await verify(ctx) == []
