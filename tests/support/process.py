"""`cluckwork serve` and other servers as processes of their own, which a test may stop or kill."""

import asyncio
import os
import re
import signal
import socket
import sys
import tempfile
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

import httpx2

import cluckwork

PATIENCE_SECONDS = 180


def environment(**settings):
    """This process's environment with only the given Cluckwork settings, and the code in test."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("CLUCKWORK_")}
    settings = {"automatic_backups": False} | settings
    given = {f"CLUCKWORK_{name.upper()}": str(value) for name, value in settings.items()}
    return kept | given | {"PYTHONPATH": str(Path(cluckwork.__file__).parents[1])}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


async def eventually(condition):
    """Poll for something in another process, where no event can reach."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (result := await condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return result


async def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Served:
    """`output` and `log` are what it has written to standard output and standard error."""

    def __init__(self, arguments, settings, folder):
        self._arguments, self._settings = arguments, settings
        self._output, self._log = folder / "output", folder / "log"
        self.port = 0

    output = property(lambda self: self._output.read_text())
    log = property(lambda self: self._log.read_text())

    async def start(self):
        """Start it, on the port that it had before."""
        with self._output.open("w") as output, self._log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "cluckwork", *self._arguments, f"--port={self.port}"),
                env=environment(**self._settings),
                stdout=output,
                stderr=log,
                start_new_session=True,
            )
        self.url, port = (await eventually(self._address)).groups()
        self.port = int(port)

    async def _address(self):
        assert self.process.returncode is None, self.log
        return re.search(r"(http://127\.0\.0\.1:(\d+))\D", self.output)

    async def is_ready(self):
        with suppress(httpx2.TransportError):
            return (await self.http.get("/readyz")).is_success

    async def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return await asyncio.wait_for(self.process.wait(), PATIENCE_SECONDS)

    def as_user(self, client):
        """The same user and token, calling this server."""
        return replace(client, server=self)


@asynccontextmanager
async def served(*arguments, **settings):
    """Run `cluckwork serve`, or the given command line, until it is ready and then until left."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {"rate_limit": "1000000/minute"} | settings
        server = Served(arguments or ["serve"], settings, Path(folder))
        try:
            await server.start()
            options = {"base_url": server.url, "timeout": PATIENCE_SECONDS, "trust_env": False}
            async with httpx2.AsyncClient(**options) as server.http:
                await eventually(server.is_ready)
                yield server
        finally:
            try:
                if server.process.returncode is None:
                    await server.stop()
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(server.process.pid, signal.SIGKILL)


@asynccontextmanager
async def running(*command, port):
    """Run another program's server, from when it listens on `port`."""
    process = await asyncio.create_subprocess_exec(*command)

    async def listens():
        assert process.returncode is None, f"{command[0]} did not start"
        return await accepts(port)

    try:
        await eventually(listens)
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
