"""Running a program with a given environment, in a network that has nothing but loopback."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path

from tests.support.programs import installed

_INSIDE = Path(__file__).with_name("loopback_only.py")


async def run_isolated(command, *, environment, folder, ports, seconds=180):
    """Its exit status and output. Its loopback `ports` lead to the same ports of ours."""
    ours, theirs = socket.socketpair()
    async with AsyncExitStack() as stack:
        stack.enter_context(ours)
        with theirs:
            process = await asyncio.create_subprocess_exec(
                *(installed("unshare"), "--net", "--map-current-user", "--keep-caps"),
                *(sys.executable, "-I", _INSIDE, str(theirs.fileno()), ",".join(map(str, ports))),
                *command,
                env=environment,
                cwd=folder,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        stack.callback(_end_group, process.pid)
        _, listeners, *_ = await asyncio.to_thread(socket.recv_fds, ours, 1, len(ports))
        for port, listener in zip(ports, listeners, strict=False):
            relay = partial(_relay, port)
            stack.callback(
                (await asyncio.start_server(relay, sock=socket.socket(fileno=listener))).close
            )
        said, _ = await asyncio.wait_for(process.communicate(), seconds)
    return process.returncode, said.decode(errors="replace")


def _end_group(leader):
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


async def _relay(port, from_inside, to_inside):
    from_outside, to_outside = await asyncio.open_connection("127.0.0.1", port)
    await asyncio.gather(_copy(from_inside, to_outside), _copy(from_outside, to_inside))


async def _copy(reader, writer):
    try:
        with suppress(ConnectionError):
            while chunk := await reader.read(65536):
                writer.write(chunk)
                await writer.drain()
    finally:
        writer.close()
