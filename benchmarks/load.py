"""Load from wrk, with every reply checked."""

import secrets
import signal
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.client import BenchmarkFailed, Request
from benchmarks.servers import Server

CONNECTIONS = 16
FRESH_KEY = "@FRESH_KEY_HERE@"  # The script writes a new key of the same length over it.
_PATIENCE_SECONDS = 60


@dataclass
class Load:
    """A reply must be one of `replies`, byte for byte, or hold one of `marks`."""

    requests: list[Request] = field(default_factory=list)
    replies: list[bytes] = field(default_factory=list)
    marks: list[bytes] = field(default_factory=list)


@dataclass(frozen=True)
class Round:
    calls: int
    per_second: float
    p99_ms: float
    cpu_ms: float  # The worker's own, for each call. Postgres's is not in it.


def apply(load: Load, server: Server, seconds: float) -> Round:
    requests = [_on_the_wire(request, server) for request in load.requests]
    with tempfile.TemporaryDirectory() as folder:
        for name, items in (vars(load) | {"requests": requests}).items():
            Path(folder, name).write_bytes(b"\0".join(items))
        cpu_before = server.cpu_seconds()
        figures = _run_wrk(server.port, folder, seconds)
    if len(figures) != 4:
        raise BenchmarkFailed(f"Some calls to {load.requests[0].path} were never answered.")
    calls, wrong, elapsed, p99_ms = figures
    if wrong:
        raise BenchmarkFailed(f"{wrong:.0f} of {calls:.0f} replies were wrong.")
    cpu_ms = (server.cpu_seconds() - cpu_before) * 1000 / calls
    return Round(int(calls), calls / elapsed, p99_ms, cpu_ms)


def _run_wrk(port: int, folder: str, seconds: float) -> list[float]:
    command = [
        *("wrk", "--threads=1", f"--connections={CONNECTIONS}", f"--timeout={_PATIENCE_SECONDS}"),
        f"--duration={int(seconds) + _PATIENCE_SECONDS}",
        f"--script={Path(__file__).with_suffix('.lua')}",
        *(f"http://127.0.0.1:{port}", "--", folder, str(seconds), secrets.token_hex(4)),
    ]
    figures: list[float] = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as wrk:
        for line in wrk.stdout:
            if line.startswith("@"):
                if not figures:  # The script has seen the last reply, and cannot end wrk itself.
                    wrk.send_signal(signal.SIGINT)
                figures += map(float, line.split()[1:])
    return figures


def _on_the_wire(request: Request, server: Server) -> bytes:
    headers = request.headers | {
        "Host": f"127.0.0.1:{server.port}",
        "Authorization": f"Bearer {server.token}",
        "Content-Length": len(request.body),
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"{request.method} {request.path} HTTP/1.1\r\n{head}\r\n".encode() + request.body
