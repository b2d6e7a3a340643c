"""What every section is given."""

import re
from dataclasses import dataclass, field

from benchmarks.books.shelf import Shelf


@dataclass
class Run:
    shelf: Shelf
    scale: float
    match: str
    rounds: int
    seconds: float
    memory_seconds: float
    repeats: int
    mcp_baselines: list[str]
    ratios: dict[str, float] = field(default_factory=dict)

    def wants(self, name: str) -> bool:
        return bool(re.search(self.match, name))
