"""Collect what is wrong with a file, so that one attempt reports all of it."""

from collections.abc import Mapping
from typing import NamedTuple

from cluckwork.core.errors import Invalid

QUOTED_IN_MESSAGE = 3


class Problem(NamedTuple):
    row: int
    column: str | None
    cause: str

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column else ""
        return f"Row {self.row}{column}: {self.cause}"


class Problems:
    def __init__(self, titles: Mapping[str, str]) -> None:
        self._titles = titles
        self._found: list[Problem] = []
        self.lines: set[int] = set()

    def add(self, line: int, field: str | None, cause: str) -> None:
        self._found.append(Problem(line, field and self._titles.get(field, field), cause))
        self.lines.add(line)

    def refuse_if_any(self) -> None:
        if not self._found:
            return
        found = sorted(dict.fromkeys(self._found), key=lambda problem: problem.row)
        count = "1 row has" if len(self.lines) == 1 else f"{len(self.lines):,} rows have"
        quoted = " ".join(map(str, found[:QUOTED_IN_MESSAGE]))
        raise Invalid(
            "bad_rows",
            f"Nothing was imported: {count} a problem. {quoted}",
            problems=[problem._asdict() for problem in found],
        )
