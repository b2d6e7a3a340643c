import asyncio
import json
import re
import shlex
from contextlib import ExitStack
from datetime import timedelta
from decimal import Decimal

import pytest

from cluckwork.core import clock
from cluckwork.core.errors import Conflict
from cluckwork.demo.folder import sample_farm
from cluckwork.identity import farms
from cluckwork.oversight.verification import verify
from tests.support.farm import Client
from tests.support.process import free_port, served
from tests.support.server import serving


async def test_the_demo_serves_what_it_prints_and_is_current_weeks_later(
    cli, tmp_path, monkeypatch
):
    real_books = f"postgresql://nobody@127.0.0.1:{free_port()}/never-opened"
    async with served("demo", data_dir=tmp_path, database_url=real_books) as server:
        client = json.loads(re.search(r"^\{$.*^\}$", server.output, re.M | re.S)[0])
        connection = client["mcpServers"]["cluckwork"]
        assert connection["url"] == f"{server.url}/mcp"
        token = connection["headers"]["Authorization"].removeprefix("Bearer ")
        owner = Client(server, token, "", None)

        _, *first_call = shlex.split(re.search(r".* call cluckwork_.*", server.output)[0])
        assert len(json.loads((await cli(*first_call)).out)["items"]) == 3
        aging = (await owner.get("/reports/aging"))["totals"]
        for bucket in ("not_due", "days_1_30", "days_31_60", "days_61_90", "days_over_90"):
            assert Decimal(aging[bucket]["amount"]) > 0
        assert len((await owner.get("/customers", search="maria"))["items"]) == 2
        assert len((await owner.get("/payments", kind="credit_note"))["items"]) == 1
        assert len((await owner.get("/sales", status="draft"))["items"]) == 1
        large = next(g for g in (await owner.get("/stock"))["items"] if g["grade"] == "Large")
        assert min(large["available"], large["withheld"]) > 0
        await owner.post("/daily-entries", flock="House 1", total_eggs=7)  # Today is still free.

        with pytest.raises(Conflict, match="demo is running"), sample_farm(tmp_path / "demo", True):
            pass

    later = clock.now() + timedelta(days=20)
    monkeypatch.setattr(clock, "now", lambda: later)
    with ExitStack() as held:
        sample = await asyncio.to_thread(held.enter_context, sample_farm(tmp_path / "demo"))
        async with serving(sample.database_url) as server:
            owner = Client(server, token, "", None)
            ctx = await farms.operate(server.db, "demo")
            since = ctx.farm.today() - timedelta(days=20)
            entries = (await owner.get("/daily-entries", date_from=since.isoformat()))["items"]
            assert len(entries) == 2 * 20
            assert [entry["total_eggs"] for entry in entries].count(7) == 1
            last_sale = (await owner.get("/sales", status="confirmed"))["items"][0]
            assert last_sale["order_date"] >= (ctx.farm.today() - timedelta(days=2)).isoformat()
            assert await verify(ctx) == []
