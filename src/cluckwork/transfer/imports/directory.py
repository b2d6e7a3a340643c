"""Finding the customers, products and flocks that a file mentions, all at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.errors import Invalid
from cluckwork.core.named import Changes, NamedRecords
from cluckwork.core.text import name_key
from cluckwork.db.connection import Row
from cluckwork.transfer.imports import keys
from cluckwork.transfer.imports.job import BATCH, Job
from cluckwork.transfer.reading.cells import show
from cluckwork.transfer.reading.table import TOTAL

# Each costs a search of the whole register, and a wrong file can have thousands of strangers.
MAX_SUGGESTIONS = 20
_MAX_ID_DIGITS = 15  # A spreadsheet holds no longer number.


class Mention(NamedTuple):
    """How a row names a record. `code` is its id in the file: ours, or another program's."""

    code: str | None
    name: str | None


def may_rename(code: str | None, record: Row) -> bool:
    """Another program's ids may be mere row numbers, which its next file gives to someone else.

    So they rename only a record that was named by its id, for want of a name.
    """
    return keys.record_id(code) is not None or code == record["name"]


class Directory:
    def __init__(
        self,
        job: Job[Any],
        register: NamedRecords[Any],
        *,
        namesakes: bool = False,
        described: bool = False,
    ) -> None:
        """`described` says that the names are free text, which may vary beside one id."""
        self._job, self._tx = job, job.tx
        self._register, self._noun = register, register.kind.name
        self._namesakes, self._described = namesakes, described
        self._by_code: dict[str, Row] = {}
        self._by_name: dict[str, list[Row]] = defaultdict(list)
        self._advice: dict[str, str] = {}
        self.records: dict[UUID, Row] = {}

    async def load(self, mentions: Iterable[Mention]) -> None:
        await self._tx.advisory_lock(f"save {self._noun}")
        distinct = list(dict.fromkeys(mentions))
        coded = {code: self._key(code) for code, _ in distinct if code}
        known = await keys.recall(self._tx, coded.values())
        ids = {code: known.get(key) or keys.record_id(code) for code, key in coded.items()}
        select = self._register.select
        rows = await self._tx.all(
            f"({select} AND r.id = ANY(:ids)) UNION ({select} AND r.name_key = ANY(:names))",
            ids=[id for id in ids.values() if id],
            names=list({name_key(name) for _, name in distinct if name}),
        )
        for row in sorted(rows, key=lambda row: row["id"]):
            self._enter(row)
        self._by_code = {code: self.records[id] for code, id in ids.items() if id in self.records}
        await self._restore_zeros([m for m in distinct if m.code not in self._by_code])
        await self._adopt([m for m in distinct if m.code and m.code not in self._by_code])

    def called(self, name: str) -> list[Row]:
        return self._by_name.get(name_key(name), [])

    def find(self, mention: Mention) -> Row | None:
        code, name = mention
        if code and (row := self._by_code.get(code)):
            must_agree = not (self._described or may_rename(code, row))
            if name and must_agree and row not in self.called(name):
                raise Invalid(
                    "id_taken",
                    f'The id {show(code)} belongs to the {self._noun} "{row["name"]}". '
                    "Use that name, or give this row another id or none.",
                )
            return row
        if not name or (code and self._namesakes):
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
        code, name = mention
        if code or not name:
            raise Invalid("not_found", f"No {self._noun} has the id {show(code)}.")
        if TOTAL.fullmatch(name):
            raise Invalid(
                "unknown_name",
                f"{show(name)} looks like a row of totals. Take it out or, if it is a "
                f"{self._noun}'s name, add the {self._noun} first.",
            )
        if name not in self._advice and len(self._advice) < MAX_SUGGESTIONS:
            try:
                return await self._register.find(self._tx, name)
            except Invalid as refusal:
                similar = ", ".join(each["name"] for each in refusal.details["candidates"])
                self._advice[name] = similar and f" Similar: {similar}."
        advice = f"Check the spelling, or add it first.{self._advice.get(name, '')}"
        raise Invalid("unknown_name", f'No {self._noun} is called "{name}". {advice}')

    def ambiguous(self, name: str) -> Invalid:
        return Invalid(
            "ambiguous_name",
            f'More than one {self._noun} is called "{name}". Say which is meant in a column '
            f"named {self._noun}_id. An export lists the ids.",
        )

    async def add(self, items: Sequence[tuple[str | None, Changes]]) -> list[Row]:
        """Create records, each with its id in the file if it has one."""
        fields = [new | {"id": keys.record_id(code) or clock.new_id()} for code, new in items]
        rows = await self._register.add(self._tx, fields) if fields else []
        for row in rows:
            self._enter(row)
        await self._tie({code: row for (code, _), row in zip(items, rows, strict=True) if code})
        return rows

    async def add_missing(self, mentions: Iterable[Mention]) -> None:
        """Create what the farm lacks. A record that has only an id is named by it."""
        new, codes, names = [], set(self._by_code), set(self._by_name)
        # Those with an id and a name go first, so that rows with only one of them find them.
        for code, name in sorted(dict.fromkeys(mentions), key=lambda each: not all(each)):
            name = name or (None if keys.record_id(code) else code)
            if not name or code in codes or (not code and TOTAL.fullmatch(name)):
                continue
            if name_key(name) not in names or (code and self._namesakes):
                new.append(Mention(code, name))
                names.add(name_key(name))
                codes.update([code] if code else [])
        for start in range(0, len(new), BATCH):
            batch = [(code, {"name": name}) for code, name in new[start : start + BATCH]]
            for row in await self.add(batch):
                self._job.also_created(self._noun, row["name"])
            await self._tx.flush_audit()

    async def _restore_zeros(self, strangers: list[Mention]) -> None:
        """A spreadsheet turns the id 007 into 7. Beside the same name, that is the same record."""
        spellings = {
            self._key(code.lstrip("0").zfill(width)): (code, name)
            for code, name in strangers
            if code and code.isdecimal() and name and self.called(name)
            for width in range(1, _MAX_ID_DIGITS + 1)
        }
        taken = {row["id"] for row in self._by_code.values()}
        for key, id in (await keys.recall(self._tx, spellings)).items():
            code, name = spellings[key]
            if id not in taken and any(row["id"] == id for row in self.called(name)):
                self._by_code[code] = self.records[id]

    async def _adopt(self, strangers: list[Mention]) -> None:
        """Give a new id to the one record of its name, unless that could be someone else."""
        names = {code: name or code for code, name in sorted(strangers, key=all) if code}
        claims = Counter(name_key(name) for name in names.values())
        matches = {c: rows[0] for c, name in names.items() if len(rows := self.called(name)) == 1}
        if self._namesakes:
            tied = await keys.recall(self._tx, [self._tied(row) for row in matches.values()])
            taken = {*tied.values(), *(row["id"] for row in self._by_code.values())}
            matches = {
                code: row
                for code, row in matches.items()
                if claims[row["name_key"]] == 1 and row["id"] not in taken
            }
        await self._tie(matches)

    async def _tie(self, rows: dict[str, Row]) -> None:
        self._by_code |= rows
        ids = {self._key(code): row["id"] for code, row in rows.items()}
        await keys.remember(self._tx, ids | {self._tied(row): row["id"] for row in rows.values()})

    def _enter(self, row: Row) -> None:
        self.records[row["id"]] = row
        self._by_name[row["name_key"]].append(row)

    def _key(self, code: str) -> bytes:
        return keys.key_of(self._noun, code)

    def _tied(self, row: Row) -> bytes:
        return keys.key_of("has an id from a file", row["id"])
