"""Running a `cluckwork` command, for its time and its peak memory."""

import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from benchmarks.client import BenchmarkFailed
from benchmarks.servers import CLUCKWORK, environment


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    megabytes: float


def cluckwork(database_url: str, *arguments: object) -> Finished:
    command, env = [*CLUCKWORK, *map(str, arguments)], environment(database_url)
    started, peak_bytes = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        # Sampled, because the kernel's own peak for a child includes its parent's.
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak_bytes = max(peak_bytes, process.memory_info().rss)
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        log.seek(0)
        output = log.read()
    if process.wait():
        raise BenchmarkFailed(f"cluckwork {arguments} failed:\n{output[-2000:]}")
    return Finished(output, seconds, peak_bytes / 1e6)
