"""A full disk refuses writes in plain words, keeps the books readable, and loses nothing."""

import shutil
from types import SimpleNamespace

import pytest

from cluckwork.core.errors import Unavailable
from cluckwork.core.transaction import transaction
from cluckwork.db.local import local_postgres
from cluckwork.db.migrate import migrate
from tests.support.farm import Farm, refusal
from tests.support.server import serving


async def test_our_own_postgres_is_stopped_short_of_a_full_disk(tmp_path, monkeypatch):
    with local_postgres(tmp_path) as url:
        await migrate(url)
        async with serving(url) as server:
            owner = (await Farm.open(server)).owner
            await owner.post("/customers", name="Ana")
            with monkeypatch.context() as full:
                full.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
                refused = await refusal(owner.post("/customers", name="Ben"))
                assert (refused.status, refused.code) == (503, "disk_full")
                by_tool = owner.write("save_customers", items=[{"name": "Ben"}])
                assert (await refusal(by_tool)).code == "disk_full"
                assert len((await owner.get("/customers"))["items"]) == 1
            await owner.post("/customers", name="Ben")


async def test_another_postgres_says_so_itself(farm):
    with pytest.raises(Unavailable, match="disk is full"):
        async with transaction(farm.ctx) as tx:
            await tx.execute("DO $$ BEGIN RAISE disk_full; END $$")
