import asyncio
import os
import re
import signal
import socket

import pytest

from cluckwork.db.local.cluster import Cluster
from cluckwork.db.local.locks import is_free
from tests.support.process import accepts, eventually, free_port, served


async def test_a_busy_port_is_a_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = await cli("serve", "--port", taken.getsockname()[1], expect=1)
    assert "Address already in use. Choose another --port." in ran.error


async def test_serving_beyond_loopback_needs_a_public_url(cli):
    assert "CLUCKWORK_PUBLIC_URL" in (await cli("serve", "--host=0.0.0.0", expect=1)).error


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("PUBLIC_URL", "http://farm.example", "must use https"),
        ("PUBLIC_URL", "https://farm.example/books", "no path"),
        ("DATABASE_URL", "mysql://me:secret@db/books", "postgresql://"),
        ("RATE_LIMIT", "often", "1200/minute"),
        ("RATE_LIMIT_URL", "http://cache", "redis://"),
        ("POOL_SIZE", "1", "2"),
    ],
)
async def test_a_bad_setting_is_named(cli, monkeypatch, name, value, cause):
    monkeypatch.setenv(f"CLUCKWORK_{name}", value)
    error = (await cli("serve", expect=1)).error
    assert f"CLUCKWORK_{name}: " in error
    assert cause in error
    assert "secret" not in error


async def test_a_database_that_is_down_is_named_without_its_password(cli, monkeypatch):
    monkeypatch.setenv("CLUCKWORK_DATABASE_URL", f"postgresql://me:secret@127.0.0.1:{free_port()}")
    error = (await cli("migrate", expect=1)).error
    assert "Cannot connect to the database" in error
    assert "secret" not in error


async def test_workers_share_metrics_and_nothing_outlives_a_killed_serve(tmp_path):
    async with served("serve", "--workers=2", data_dir=tmp_path, metrics_token="m") as server:
        alone = {"Connection": "close"}
        await asyncio.gather(*(server.http.get("/healthz", headers=alone) for _ in range(60)))

        async def all_counted():
            reply = await server.http.get("/metrics", headers={"Authorization": "Bearer m"} | alone)
            return re.search(r'_count{operation="healthz",status="200"} 60\.0', reply.text)

        await eventually(all_counted)
        assert "process_cpu_seconds" not in (await all_counted()).string  # Not one worker's own.

        async def all_gone():
            postgres = Cluster(tmp_path / "postgres")
            return is_free(postgres.keeper_lock) and not await accepts(server.port)

        os.kill(server.process.pid, signal.SIGKILL)
        await eventually(all_gone)
