"""Finding the customers, products and flocks that a file mentions, all at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Joined, Message, msg, sentences
from cluckwork.core.named import Changes, NamedRecords
from cluckwork.core.text import name_key
from cluckwork.db.connection import Row
from cluckwork.transfer.imports import journal, keys
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.reading.body import is_total
from cluckwork.transfer.reading.cells import show

# Each costs a search of all the records, and a wrong file can have thousands of strangers.
MAX_SEARCHES = 20
_MAX_ID_DIGITS = 15  # A spreadsheet holds no longer number.


class Mention(NamedTuple):
    """How a row names a record. `code` is its id in the file: ours, or another program's."""

    code: str | None
    name: str | None


def may_rename(code: str | None, record: Row) -> bool:
    """Another program's ids may be mere row numbers, which its next file gives to someone else.

    So they rename only a record that was named by its id, for want of a name.
    """
    return bool(keys.record_id(code) == record["id"] or code == record["name"])


class Directory:
    """A record also answers to the names that earlier files knew it by."""

    namesakes = False

    def __init__(self, job: Job[Any], records: NamedRecords[Any], *, loosely: bool = False) -> None:
        """`loosely` says that the names are free text, which may vary beside one id."""
        self._job, self._tx = job, job.tx
        self._records, self._kind, self._loosely = records, records.kind, loosely
        self._by_code: dict[str, Row] = {}
        self._by_name: dict[str, list[Row]] = defaultdict(list)
        self._journalled: set[tuple[str, UUID]] = set()
        self._advice: dict[str, list[Message]] = {}
        self._found: dict[Mention, Row] = {}
        self.rows: dict[UUID, Row] = {}

    async def load(self, mentions: Iterable[Mention]) -> None:
        await self._tx.advisory_lock(f"save {self._kind.name}")
        distinct = list(dict.fromkeys(mentions))
        coded = {code: self._key(code) for code, _ in distinct if code}
        known = await keys.recall(self._tx, coded.values())
        ids = {code: known.get(key) or keys.record_id(code) for code, key in coded.items()}
        names = {name_key(name) for _, name in distinct if name}
        self._journalled = {
            (r[0], r[1]) for r in await journal.once_called(self._tx, self._kind.name, names)
        }
        rows, former = await self._read({*filter(None, ids.values())}, names, set(self._journalled))
        for row in sorted(
            {row["id"]: row for row in rows.values()}.values(), key=lambda r: r["id"]
        ):
            self._enter(row)
        for name, id in sorted(former):
            free = self.namesakes or not self._by_name[name]
            if free and id in rows and rows[id] not in self._by_name[name]:
                self._by_name[name].append(rows[id])
        self._by_code = {code: rows[id] for code, id in ids.items() if id in rows}
        await self._restore_zeros([m for m in distinct if m.code not in self._by_code])
        await self._adopt([m for m in distinct if m.code and m.code not in self._by_code])

    async def _read(
        self, ids: set[UUID], names: set[str], former: set[tuple[str, UUID]]
    ) -> tuple[dict[UUID, Row], set[tuple[str, UUID]]]:
        """The records by each id that finds them, and the names that they no longer have."""
        select = self._records.select
        rows = await self._tx.all(
            f"({select} AND r.id = ANY(:ids)) UNION ({select} AND r.name_key = ANY(:names))",
            ids=[*ids, *(id for _, id in former)],
            names=list(names),
        )
        return {row["id"]: row for row in rows}, former

    def called(self, name: str) -> list[Row]:
        return self._by_name.get(name_key(name), [])

    def find(self, mention: Mention) -> Row | None:
        if mention not in self._found and (row := self._look_up(mention)):
            self._found[mention] = row
            if mention.name:
                self.note_name(mention.name, row)
        return self._found.get(mention)

    def note_name(self, name: str, row: Row, action: journal.Action = "matched") -> None:
        """Remember what a file called the record, which finds it again after a renaming."""
        if (entry := (name_key(name), row["id"])) not in self._journalled:
            self._journalled.add(entry)
            self._job.journal.add(self._kind.name, row["id"], action, name_key=entry[0])

    def _look_up(self, mention: Mention) -> Row | None:
        code, name = mention
        if code and (row := self._by_code.get(code)):
            must_agree = not (self._loosely or keys.record_id(code) or may_rename(code, row))
            if name and must_agree and row not in self.called(name):
                text = msg(
                    'The id {id} belongs to the {noun} "{name}". Use that name, or give this row '
                    "another id or none.",
                    id=show(code),
                    noun=self._kind.noun,
                    name=row["name"],
                )
                raise Invalid("id_taken", text)
            return row
        if not name or (code and self.namesakes):
            return None
        if len(rows := self.called(name)) > 1:
            raise self.ambiguous(name)
        return rows[0] if rows else None

    def could_be(self, mention: Mention, id: UUID) -> bool:
        """Whether nothing in the mention speaks against its being this record."""
        code, name = mention
        if code and code in self._by_code:
            return bool(self._by_code[code]["id"] == id)
        name = name or code
        return not name or any(row["id"] == id for row in self.called(name))

    async def require(self, mention: Mention) -> Row:
        if row := self.find(mention):
            return row
        (code, name), noun = mention, self._kind.noun
        if code or not name:
            raise Invalid("not_found", msg("No {noun} has the id {id}.", noun=noun, id=show(code)))
        if is_total(name):
            text = msg(
                "{name} looks like a row of totals. Take it out or, if it is a {noun}'s name, add "
                "the {noun} first.",
                name=show(name),
                noun=noun,
            )
            raise Invalid("unknown_name", text)
        if name not in self._advice and len(self._advice) < MAX_SEARCHES:
            try:  # It knows other ways to a record, such as a flock's house.
                self._found[mention] = row = await self._records.find(self._tx, name)
                return self.rows.setdefault(row["id"], row)
            except Invalid as refusal:
                similar = tuple(each["name"] for each in refusal.details.get("candidates", ()))
                self._advice[name] = [msg("Similar: {names}.", names=Joined(similar))] * bool(
                    similar
                )
        unknown = msg(
            'No {noun} is called "{name}". Check the spelling, or add it first.',
            noun=noun,
            name=name,
        )
        raise Invalid("unknown_name", sentences([unknown, *self._advice.get(name, ())]))

    def ambiguous(self, name: str) -> Invalid:
        text = msg(
            'More than one {noun} is called "{name}". Say which is meant in a column named '
            "{column}. An export lists the ids.",
            noun=self._kind.noun,
            name=name,
            column=f"{self._kind.name}_id",
        )
        return Invalid("ambiguous_name", text)

    async def add(
        self, items: Sequence[tuple[str | None, Changes]], action: journal.Action
    ) -> list[Row]:
        """Create records, each with its id in the file if it has one."""
        fields = [new | {"id": keys.record_id(code) or clock.new_id()} for code, new in items]
        rows = await self._records.add(self._tx, fields) if fields else []
        for row in rows:
            self._enter(row)
            self.note_name(row["name"], row, action)
            if action == "came_along":
                self._job.also_created(self._records.table.name, row["name"])
        await self._tie({code: row for (code, _), row in zip(items, rows, strict=True) if code})
        return rows

    async def add_missing(self, mentions: Iterable[tuple[Mention, int]]) -> None:
        """Create what the farm lacks of these mentions, each given with its line."""
        lines: dict[Mention, int] = {}
        for mention, line in mentions:
            lines.setdefault(mention, line)
        had_any = await self._tx.value(f"SELECT EXISTS ({self._records.select})")
        new, codes = [], set(self._by_code)
        names = {name for name, rows in self._by_name.items() if rows}
        # Those with an id and a name go first, so that rows with only one of them find them.
        for (code, name), line in sorted(lines.items(), key=lambda each: not all(each[0])):
            # A record that has only an id is named by it.
            name = name or (None if keys.record_id(code) else code)
            if not name or code in codes or (not code and is_total(name)):
                continue
            if name_key(name) not in names or (code and self.namesakes):
                new.append((line, code, name))
                names.add(name_key(name))
                codes.update([code] if code else [])
        async for batch in self._job.batches(new, counted=False):
            added = await self.add(
                [(code, {"name": name}) for _, code, name in batch], "came_along"
            )
            if had_any and len(new) <= MAX_SEARCHES:
                for (line, _, _), row in zip(batch, added, strict=True):
                    with self._job.listing_holds(line):
                        await self._records.hold_lookalike(self._tx, row)

    async def _restore_zeros(self, strangers: list[Mention]) -> None:
        """A spreadsheet turns the id 007 into 7. Beside the same name, that is the same record."""
        spellings = {
            self._key(code.lstrip("0").zfill(width)): (code, name)
            for code, name in strangers
            if code and code.isdecimal() and name and self.called(name)
            for width in range(1, _MAX_ID_DIGITS + 1)
        }
        taken = {row["id"] for row in self._by_code.values()}
        known = await keys.recall(self._tx, spellings)
        for key, (code, name) in spellings.items():
            for row in self.called(name):
                if row["id"] == known.get(key) and row["id"] not in taken:
                    self._by_code[code] = row

    async def _adopt(self, strangers: list[Mention]) -> None:
        """Give a new id to the one record of its name, unless that could be someone else."""
        names = {code: name or code for code, name in sorted(strangers, key=all) if code}
        claims = Counter(name_key(name) for name in names.values())
        matches = {c: rows[0] for c, name in names.items() if len(rows := self.called(name)) == 1}
        if self.namesakes:
            tied = await keys.recall(self._tx, [self._tied(row) for row in matches.values()])
            taken = {*tied.values(), *(row["id"] for row in self._by_code.values())}
            matches = {
                code: row
                for code, row in matches.items()
                if claims[name_key(names[code])] == 1 and row["id"] not in taken
            }
        await self._tie(matches)

    async def _tie(self, rows: dict[str, Row]) -> None:
        self._by_code |= rows
        ids = {self._key(code): row["id"] for code, row in rows.items()}
        await keys.remember(self._job, ids | {self._tied(row): row["id"] for row in rows.values()})

    def _enter(self, row: Row) -> None:
        self.rows[row["id"]] = row
        self._by_name[row["name_key"]].append(row)

    def _key(self, code: str) -> bytes:
        return keys.key_of(self._kind.name, code)

    def _tied(self, row: Row) -> bytes:
        return keys.key_of("has an id from a file", row["id"])
