"""A connection whose client has gone quiet is closed, and a slow but steady one is not."""

import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

from cluckwork.http import connections
from tests.support.server import listening

PERIOD = 0.2
POST = b"POST / HTTP/1.1\r\nHost: farm\r\nContent-Length: %d\r\n\r\n"


async def app(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    await asyncio.sleep(4 * PERIOD if scope["path"] == "/slow" else 0)
    await send({"type": "http.response.start", "status": 200})
    body = bytes(50_000_000) if scope["path"] == "/large" else b""
    await send({"type": "http.response.body", "body": body})


@pytest.fixture
def connect(monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", PERIOD)

    @asynccontextmanager
    async def connection():
        async with listening(lambda _: app, lifespan="off") as (url, _):
            reader, writer = await asyncio.open_connection("127.0.0.1", url.rpartition(":")[2])
            try:
                async with asyncio.timeout(30):
                    yield reader, writer
            finally:
                writer.close()

    return connection


async def all_until_closed(reader):
    received = 0
    with suppress(ConnectionError):
        while chunk := await reader.read(1 << 20):
            received += len(chunk)
    return received


@pytest.mark.parametrize(
    "sent", [b"", b"GET / HT", b"GET / HTTP/1.1\r\nHost: farm\r\n", POST % 100 + b"half"]
)
async def test_a_silent_or_half_sent_request_is_closed(connect, sent):
    async with connect() as (reader, writer):
        writer.write(sent)
        assert await all_until_closed(reader) == 0


@pytest.mark.parametrize("then", [b"GET / HT", b"\r\n"])
async def test_so_is_one_that_follows_a_whole_request(connect, then):
    async with connect() as (reader, writer):
        writer.write(POST % 0)
        assert b" 200 " in await reader.readuntil(b"0\r\n\r\n")
        writer.write(then)
        assert await all_until_closed(reader) == 0


async def test_a_trickle_does_not_hold_a_connection(connect):
    async with connect() as (reader, writer):
        writer.write(POST % 1000)
        closed = asyncio.create_task(all_until_closed(reader))
        while not closed.done():
            writer.write(b".")
            await asyncio.sleep(PERIOD / 4)
        assert closed.result() == 0


async def test_a_reply_that_nobody_reads_is_dropped(connect):
    async with connect() as (reader, writer):
        writer.write(b"GET /large HTTP/1.1\r\nHost: farm\r\n\r\n")
        await asyncio.sleep(8 * PERIOD)
        assert await all_until_closed(reader) < 50_000_000


async def test_a_steady_upload_and_a_slow_answer_are_waited_for(connect):
    async with connect() as (reader, writer):
        writer.write((POST % (16 * 4096)).replace(b"/ ", b"/slow "))
        for _ in range(16):
            writer.write(bytes(4096))
            await asyncio.sleep(PERIOD / 4)
        assert b" 200 " in await reader.readline()
