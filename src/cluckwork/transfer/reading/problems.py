"""Collect what is wrong with a file, so that one attempt reports all of it."""

from collections.abc import Hashable, Mapping, Sequence
from types import TracebackType
from typing import NamedTuple

from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.messages import (
    FOR_PROGRAMS,
    Joined,
    Message,
    Remedy,
    Wording,
    msg,
    plural_msg,
    sentences,
)
from cluckwork.transfer.reading.cells import show

QUOTED_IN_MESSAGE = 3
MAX_PROBLEMS_LISTED = 10_000


class Problem(NamedTuple):
    row: int
    column: str | None
    cause: Message | str
    remedies: Sequence[Remedy] = ()

    def explained(self, wording: Wording) -> str:
        return " ".join([wording.value(self.cause), *map(wording.remedy, self.remedies)])

    def worded(self, wording: Wording) -> str:
        return wording.say(at(self.row, self.column, self.explained(wording)))


def at(row: int, column: str | None, text: Message | str) -> Message:
    if column:
        return msg("Row {row}, column {column}: {text}", row=row, column=column, text=text)
    return msg("Row {row}: {text}", row=row, text=text)


class BadRows(Invalid):
    def __init__(self, headline: Message, problems: Sequence[Problem]) -> None:
        listed = [
            {"row": each.row, "column": each.column, "cause": each.explained(FOR_PROGRAMS)}
            for each in problems
        ]
        super().__init__("bad_rows", headline, headline=str(headline), problems=listed)
        self.problems = problems

    def worded(self, wording: Wording) -> str:
        quoted = (each.worded(wording) for each in self.problems[:QUOTED_IN_MESSAGE])
        return " ".join([super().worded(wording), *quoted])


def bad_cell(field: str | None, cause: Message, *remedies: Remedy) -> Invalid:
    return Invalid("bad_cell", cause, *remedies, field=field)


def needed(field: str) -> Invalid:
    return bad_cell(field, msg("It is empty, and the row needs it."))


class blaming:
    """Ties whatever a shared rule refuses to this field's column."""

    def __init__(self, field: str) -> None:
        self._field = field

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        if isinstance(error, Refusal):
            error.details.setdefault("field", self._field)


class Unique:
    """Refuses a row that repeats an earlier one's key."""

    def __init__(self, field: str, what: Message) -> None:
        self._field, self._what = field, what
        self._first_lines: dict[Hashable, int] = {}

    def check(self, line: int, key: Hashable) -> None:
        if (first := self._first_lines.setdefault(key, line)) != line:
            cause = msg("Row {row} has the same {what}.", row=first, what=self._what)
            raise bad_cell(self._field, cause)


class Problems:
    def __init__(self, titles: Mapping[str, str]) -> None:
        self._titles = titles
        self._found: dict[tuple[int, str | None], Problem] = {}
        self.lines: set[int] = set()

    def add(self, line: int, field: str | None, cause: Message | str, *remedies: Remedy) -> None:
        self.lines.add(line)
        if len(self._found) < MAX_PROBLEMS_LISTED:
            column = field and self._titles.get(field, field)
            self._found.setdefault((line, column), Problem(line, column, cause, remedies))

    def refuse(self, line: int, refusal: Refusal, field: str | None = None) -> None:
        self.add(line, refusal.details.get("field", field), refusal.text, *refusal.remedies)

    def caught(self, line: int, field: str | None = None) -> "_Caught":
        """Note a refusal as this row's problem, and carry on."""
        return _Caught(self, line, field)

    def refuse_if_any(self, unused_columns: Sequence[str] = ()) -> None:
        if not self._found:
            return
        told = [
            plural_msg(
                "Nothing was imported: {count} row has a problem.",
                "Nothing was imported: {count} rows have a problem.",
                len(self.lines),
            )
        ]
        if unused_columns:  # One that was not recognised may be the cause.
            titles = Joined(tuple(map(show, unused_columns)))
            told.append(msg("Columns not used: {titles}.", titles=titles))
        raise BadRows(sentences(told), sorted(self._found.values(), key=lambda each: each.row))


class _Caught(NamedTuple):
    problems: Problems
    line: int
    field: str | None

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        if isinstance(error, Refusal):
            self.problems.refuse(self.line, error, self.field)
        return isinstance(error, Refusal)
