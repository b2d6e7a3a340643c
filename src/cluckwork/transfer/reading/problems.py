"""Collect what is wrong with a file, so that one attempt reports all of it."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from cluckwork.core.errors import Invalid, Refusal
from cluckwork.transfer.reading.cells import show

QUOTED_IN_MESSAGE = 3


class Problem(NamedTuple):
    row: int
    column: str | None
    cause: str

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column else ""
        return f"Row {self.row}{column}: {self.cause}"


def bad_cell(field: str | None, cause: str) -> Invalid:
    return Invalid("bad_cell", cause, field=field)


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Tie whatever a shared rule refuses to this field's column."""
    try:
        yield
    except Refusal as refusal:
        refusal.details.setdefault("field", field)
        raise


class Unique:
    """Refuses a row that repeats an earlier one's key. `what` ends "Row 3 has the same"."""

    def __init__(self, field: str, what: str) -> None:
        self._field, self._what = field, what
        self._first_lines: dict[Hashable, int] = {}

    def check(self, line: int, key: Hashable) -> None:
        if (first := self._first_lines.setdefault(key, line)) != line:
            raise bad_cell(self._field, f"Row {first} has the same {self._what}")


class Problems:
    def __init__(self, titles: Mapping[str, str]) -> None:
        self._titles = titles
        self._found: list[Problem] = []
        self.lines: set[int] = set()

    def add(self, line: int, field: str | None, cause: str) -> None:
        self._found.append(Problem(line, field and self._titles.get(field, field), cause))
        self.lines.add(line)

    @contextmanager
    def caught(self, line: int) -> Iterator[None]:
        """Note a refusal as this row's problem, and carry on."""
        try:
            yield
        except Refusal as refusal:
            self.add(line, refusal.details.get("field"), refusal.message)

    def refuse_if_any(self, unused_columns: Sequence[str] = ()) -> None:
        if not self._found:
            return
        found = sorted(dict.fromkeys(self._found), key=lambda problem: problem.row)
        count = "1 row has" if len(self.lines) == 1 else f"{len(self.lines):,} rows have"
        quoted = " ".join(map(str, found[:QUOTED_IN_MESSAGE]))
        headline = f"Nothing was imported: {count} a problem."
        if unused_columns:  # One that was not recognised may be the cause.
            headline += f" Columns not used: {', '.join(map(show, unused_columns))}."
        raise Invalid(
            "bad_rows",
            f"{headline} {quoted}",
            headline=headline,
            problems=[problem._asdict() for problem in found],
        )
