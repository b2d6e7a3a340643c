"""Logs, metrics and shutdown of a real `cluckwork serve`."""

import asyncio
import json
import signal
from contextlib import closing

import pytest

from tests.support.farm import PASSWORD, refusal
from tests.support.postgres import connected
from tests.support.process import accepts, eventually, served

MARK = "marked"
FAIL_AND_QUOTE = f"""
    ALTER TABLE customers ADD CONSTRAINT t CHECK (name <> '{MARK}!' OR name::int > 0) NOT VALID
"""


async def test_logs_and_metrics_name_each_call_and_quote_nothing(farm, database_url):
    async with served(database_url=database_url, metrics_token="m") as server:
        owner = server.as_user(farm.owner)
        created = await owner.request("POST", "/customers", json={"name": MARK, "note": MARK})
        await owner.get("/customers", search=MARK)
        await owner.tool("list_customers", search=MARK)
        await refusal(owner.tool("list_customers", **{MARK: MARK}))
        await refusal(owner.tool(MARK))
        await owner.rpc(MARK)
        await server.http.get(f"/{MARK}?code={MARK}", headers={"Authorization": f"Bearer {MARK}"})
        await server.http.post("/mcp", content=MARK, headers=owner.headers | {"Host": MARK})
        await server.http.post("/sign-in", data={"email": f"{MARK}@b.c", "password": PASSWORD})
        async with connected(database_url) as postgres:
            await postgres.execute(FAIL_AND_QUOTE)
            failure = await refusal(owner.post("/customers", name=f"{MARK}!"))
            await refusal(owner.write("save_customers", items=[{"name": f"{MARK}!"}]))
            await postgres.execute("ALTER TABLE customers DROP CONSTRAINT t")

        assert (await server.http.get("/metrics", headers=owner.headers)).status_code == 401
        metrics = (await server.http.get("/metrics", headers={"Authorization": "Bearer m"})).text
        await server.stop()
        log = server.log

    for secret in (MARK, PASSWORD, owner.token):
        assert secret not in log + metrics
    lines = [json.loads(line) for line in log.splitlines()]
    (line,) = [each for each in lines if each.get("request_id") == created.headers["X-Request-Id"]]
    assert (line["status"], line["farm"], line["user_id"]) == (201, farm.code, str(owner.user_id))
    failures = [each for each in lines if each["event"] == "failure"]
    assert [each["error"] for each in failures] == ["InvalidTextRepresentationError"] * 2
    assert failures[0]["request_id"] in failure.message
    assert 'cluckwork_request_seconds_count{operation="cluckwork_list_customers"' in metrics


async def test_metrics_are_not_served_unless_a_token_is_set(server):
    for token in ("None", "m"):
        response = await server.http.get("/metrics", headers={"Authorization": f"Bearer {token}"})
        assert response.status_code == 404


@pytest.mark.parametrize(("stop", "workers"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
async def test_a_stopping_server_finishes_the_write_in_hand(farm, database_url, stop, workers):
    body = b'{"name": "Ana"}'
    head = (
        f"POST /api/v1/customers HTTP/1.1\r\nHost: 127.0.0.1\r\nExpect: 100-continue\r\n"
        f"Authorization: Bearer {farm.owner.token}\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    async with served("serve", f"--workers={workers}", database_url=database_url) as server:

        async def closed_to_newcomers():
            return not await accepts(server.port)

        reply, request = await asyncio.open_connection("127.0.0.1", server.port)
        with closing(request):
            request.write(head.encode())
            assert b"100 Continue" in await reply.readuntil(b"\r\n\r\n")
            stopping = asyncio.create_task(server.stop(stop))
            await eventually(closed_to_newcomers)
            request.write(body)
            assert b"201 Created" in await reply.readline()
        assert await stopping == 0
    assert len((await farm.owner.get("/customers"))["items"]) == 1
