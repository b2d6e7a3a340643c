"""What every section is given."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from benchmarks.books.shelf import Shelf
from benchmarks.client import BenchmarkFailed
from benchmarks.report import Report


@dataclass
class Run:
    shelf: Shelf
    report: Report
    scale: float
    match: str
    rounds: int
    seconds: float
    memory_seconds: float
    repeats: int
    mcp_baselines: list[str]
    ratios: dict[str, float] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def wants(self, name: str) -> bool:
        return bool(re.search(self.match, name))

    @contextmanager
    def surviving(self, name: str) -> Iterator[None]:
        """A failure ends only this part. The run goes on, and ends with an error."""
        try:
            yield
        except Exception as error:
            cause = str(error) if isinstance(error, BenchmarkFailed) else traceback.format_exc()
            self.failures.append(f"{name} failed. {cause}")
            print(self.failures[-1], file=sys.stderr)
