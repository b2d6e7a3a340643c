"""A run's tables: printed as they arrive, kept in a file, and copied into the manual on request."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]
DEFAULT_FILE = ROOT / "build" / "benchmark.md"
PAGE = ROOT / "docs" / "performance.md"

_BLOCK = re.compile(r"<!-- (\w+) -->\n(?:(?!<!--).)*<!-- end -->", re.DOTALL)


class Report:
    def __init__(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("")
        self.file = file

    def table(
        self, name: str, title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]
    ) -> None:
        """A table that a failure cut short has no end mark, and so is never published."""
        self._write(f"\n### {title}\n\n<!-- {name} -->")
        self._write(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
        for row in rows:
            self._write(f"| {' | '.join(map(str, row))} |")
        self._write("<!-- end -->")

    def text(self, name: str, sentences: str) -> None:
        self._write(f"\n<!-- {name} -->\n{sentences}\n<!-- end -->")

    def _write(self, lines: str) -> None:
        print(lines, flush=True)
        with self.file.open("a") as file:
            print(lines, file=file)


def published(page: str, report: str) -> str:
    """The page, with each marked block replaced by the report's block of the same name."""
    fresh = {block[1]: block[0] for block in _BLOCK.finditer(report)}
    return _BLOCK.sub(lambda block: fresh.get(block[1], block[0]), page)
