"""Find the header row, and which of its columns holds which field."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Choice, Joined, Message, Remedy, msg
from cluckwork.transfer import words
from cluckwork.transfer.reading.cells import MAX_COLUMNS, Cell, show
from cluckwork.transfer.reading.columns import Column

MAX_TITLE_ROWS = 30


@dataclass(frozen=True, slots=True)
class ColumnUse:
    """One of the file's columns, and the field that it was read as."""

    number: int
    title: str
    field: str | None
    ignored: bool = False  # By the caller's choice.


@dataclass(frozen=True)
class Header:
    line: int
    titles: list[str]
    positions: dict[str, list[int]]  # by field
    ignored: frozenset[int] = frozenset()

    @property
    def score(self) -> tuple[int, int]:
        return len(self.positions), sum(map(bool, self.titles))

    def title(self, position: int) -> str:
        return self.titles[position] or _numbered(position)

    def use(self, position: int) -> ColumnUse:
        field = next((name for name, at in self.positions.items() if position in at), None)
        return ColumnUse(position + 1, self.title(position), field, position in self.ignored)


def _numbered(position: int) -> str:
    return f"column {position + 1}"


def mapping(purpose: Message, field: str, title: str = "COLUMN") -> Remedy:
    """The remedy of saying what a column holds."""
    control = msg("{field}", field=Choice(field))
    return Remedy(purpose, "map", f"{field}={title}", control)


def ignoring(purpose: Message, title: str) -> Remedy:
    control = msg("Leave it out")
    return Remedy(purpose, "ignore", title, control)


class HeaderFinder:
    """Recognises the usual headers, and those that the caller has mapped to fields."""

    def __init__(
        self,
        columns: Sequence[Column],
        mapped: Sequence[tuple[str, str]],
        ignored: Collection[str],
        currency: str,
    ) -> None:
        self._needed = [column for column in columns if column.required]
        self._several = {column.field for column in columns if column.combine}
        self._noise = {currency.casefold(), "utc"}
        fields = {self._key(column.field): column.field for column in columns}
        self._mapped: dict[str, list[str]] = defaultdict(list)
        self._dropped = set()  # Fields whose usual column is to be left out.
        for name, title in mapped:
            if (field := fields.get(self._key(name))) is None:
                text = msg(
                    "{name} is not a field of this import. The fields are: {fields}.",
                    name=show(name),
                    fields=Joined(tuple(fields.values())),
                )
                raise Invalid("unknown_field", text)
            if title:
                self._mapped[field].append(title)
            else:
                self._dropped.add(field)
        self._ignored = list(ignored)
        self._usual = {
            column.field: list(dict.fromkeys(map(self._key, column.headers)))
            for column in columns
            if column.field not in self._mapped
        }

    def best(self, rows: Iterable[Sequence[Cell]]) -> Header:
        """The row that names the most fields; what stands above it is a title."""
        first_rows = islice(rows, MAX_TITLE_ROWS + 1)
        candidates = (self._match(line, row) for line, row in enumerate(first_rows, 1))
        return max(candidates, key=lambda header: header.score, default=Header(1, [], {}))

    def missing(self, header: Header, headings: bool = True) -> list[str]:
        """The needed fields that have no column. `headings` may stand in for one."""
        return [
            column.field
            for column in self._needed
            if header.positions.keys().isdisjoint([column.field, *column.unless])
            and not (headings and column.heading)
        ]

    def check(self, header: Header, headings: bool) -> None:
        titles = Joined(tuple(map(show, filter(None, header.titles))))
        seen = msg("Row {row} has: {titles}.", row=header.line, titles=titles)
        free = self._places(header.titles)
        for title in (*self._ignored, *(t for titles in self._mapped.values() for t in titles)):
            if self._key(title) not in free and self._key(title) not in _NUMBERED:
                text = msg("There is no column {title}. {seen}", title=show(title), seen=seen)
                raise Invalid("missing_column", text)
        if missing := self.missing(header, headings):
            fields = Joined(tuple(map(Choice, missing)))
            raise Invalid(
                "missing_column",
                msg("No column was recognised for {fields}. {seen}", fields=fields, seen=seen),
                *(mapping(msg("If one holds the {field}", field=Choice(f)), f) for f in missing),
            )
        for field, positions in header.positions.items():
            title = header.titles[positions[0]]
            rivals = [at for at in free.get(self._key(title), ()) if at not in header.ignored]
            unclaimed = any(header.use(at).field is None for at in rivals)
            if field not in self._several and (len(positions) > 1 or unclaimed):
                names = Joined(tuple(show(header.title(at)) for at in {*positions, *rivals}))
                raise Invalid(
                    "repeated_column",
                    msg("Two columns hold the {field}: {names}.", field=Choice(field), names=names),
                    ignoring(msg("To use the first"), _numbered(max(*positions, *rivals, 0))),
                )

    def _match(self, line: int, row: Sequence[Cell]) -> Header:
        titles = [str(cell) for cell in row[:MAX_COLUMNS]]
        free = self._places(titles)

        def take(title: str) -> list[int]:
            key = self._key(title)
            if key in free or (at := _NUMBERED.get(key, len(titles))) >= len(titles):
                return free.pop(key, [])
            if at in (same := free.get(self._key(titles[at]), [])):
                same.remove(at)
            return [at]

        ignored = {at for title in self._ignored for at in take(title)}
        positions = {
            field: [at for title in chosen for at in take(title)]
            for field, chosen in self._mapped.items()
        }
        for field, keys in self._usual.items():
            found = [key for key in keys if free.get(key)]
            if not found and _UNTITLED_FIRST in keys and titles[:1] == [""] and any(titles):
                free[_UNTITLED_FIRST], found = [0], [_UNTITLED_FIRST]
            if field in self._several:
                positions[field] = [at for key in found for at in free.pop(key)]
            elif found:
                positions[field] = free.pop(found[0])[:1]
        ignored.update(at for field in self._dropped for at in positions.pop(field, ()))
        return Header(
            line, titles, {f: at for f, at in positions.items() if at}, frozenset(ignored)
        )

    def _places(self, titles: Sequence[str]) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for position, title in enumerate(titles):
            if title:
                places.setdefault(self._key(title), []).append(position)
        return places

    def _key(self, title: str) -> str:
        """`Amount (USD)` and `amount` are one header."""
        return "".join(word for word in words.split(title) if word not in self._noise) or title


_UNTITLED_FIRST = words.key(_numbered(0))
_NUMBERED = {words.key(_numbered(position)): position for position in range(MAX_COLUMNS)}
