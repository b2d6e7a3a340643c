"""Ways to reach the tests' Postgres: directly, through PgBouncer, or through a faulty network."""

import asyncio
import os
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import asyncpg

from tests.support.process import free_port, running
from tests.support.programs import installed


@asynccontextmanager
async def connected(url):
    connection = await asyncpg.connect(url)
    try:
        yield connection
    finally:
        await connection.close()


def _on_port(url, port):
    parts = urlsplit(url)
    account = parts.netloc.rpartition("@")[0]
    return f"postgresql://{account}@127.0.0.1:{port}{parts.path}?sslmode=disable"


async def _open(url):
    parts = urlsplit(url)
    if parts.hostname:
        return await asyncio.open_connection(parts.hostname, parts.port or 5432)
    query = parse_qs(parts.query)
    socket = f"{query['host'][0]}/.s.PGSQL.{query.get('port', [5432])[0]}"
    return await asyncio.open_unix_connection(socket)


class Network:
    """Carries bytes to Postgres and back while `flowing` is set."""

    def __init__(self, target):
        self.flowing = asyncio.Event()
        self.flowing.set()
        self.refusing = False
        self.lose_reply_to = None  # Once these bytes have been sent, the link breaks.
        self._target, self._links = target, set()

    def cut(self):
        for link in self._links:
            link.cancel()

    async def carry(self, from_client, to_client):
        self._links.add(link := asyncio.current_task())
        from_postgres, to_postgres = await _open(self._target)
        doomed = False

        async def pass_on(source, sink):
            nonlocal doomed
            with suppress(ConnectionError):
                while (data := await source.read(65536)) and not doomed and not self.refusing:
                    await self.flowing.wait()
                    if sink is to_postgres and self.lose_reply_to and self.lose_reply_to in data:
                        doomed, self.lose_reply_to = True, None
                    sink.write(data)
            link.cancel()

        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                pass_on(from_client, to_postgres), pass_on(from_postgres, to_client)
            )
        self._links.discard(link)
        to_client.close()
        to_postgres.close()


@asynccontextmanager
async def through_network(url):
    network = Network(url)
    async with await asyncio.start_server(network.carry, "127.0.0.1", 0) as listener:
        network.port = listener.sockets[0].getsockname()[1]
        network.url = _on_port(url, network.port)
        try:
            yield network
        finally:
            network.cut()


@asynccontextmanager
async def through_pgbouncer(url, connections):
    """A URL on which every client's transactions share a few server connections."""
    parts, port = urlsplit(url), free_port()
    # The relay, since PgBouncer's account may not be let into the folder of Postgres's socket.
    async with through_network(url) as relay:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o755)
            settings = Path(folder, "pgbouncer.ini")
            settings.write_text(
                "[databases]\n"
                f"* = host=127.0.0.1 port={relay.port} user={parts.username} "
                f"password={parts.password or 'unused'}\n"
                "[pgbouncer]\n"
                f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
                f"auth_type = any\npool_mode = transaction\ndefault_pool_size = {connections}\n"
                "server_round_robin = 1\nlog_connections = 0\nlog_disconnections = 0\n"
            )
            settings.chmod(0o644)
            account = ["--user=nobody"] if os.geteuid() == 0 else []
            async with running(installed("pgbouncer"), *account, settings, port=port):
                yield _on_port(url, port)
