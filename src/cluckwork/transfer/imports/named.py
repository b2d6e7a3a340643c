"""Saving named records from rows. A filled cell sets its field, and an empty one leaves it.

A cell that says what the last file said is no news, so it never undoes a later change by hand.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic_core import to_jsonable_python

from cluckwork.core.errors import Conflict, NotFound
from cluckwork.core.inputs import Partial
from cluckwork.core.kinds import DELETED
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.named import Changes, NamedRecords
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.transfer.imports import journal
from cluckwork.transfer.imports.directory import Directory, Mention, may_rename
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.rows import BookRow
from cluckwork.transfer.imports.summary import Shown
from cluckwork.transfer.reading.problems import Unique, bad_cell, blaming, needed

_NAMES = ("name", "grade", "unit", "tax_rate")


@dataclass(slots=True)
class NamedRow(BookRow):
    name: str | None = None


@dataclass(frozen=True)
class Saving:
    job: Job[Any]
    records: NamedRecords[Any]
    fields: type[Partial]
    directory: Directory

    async def open(self) -> list[Any]:
        """The rows that can be saved, with the records that they mention loaded."""
        job, ids = self.job, Unique("id", msg("id"))
        rows = job.live_rows()
        for row in rows:
            with job.problems.caught(row.line):
                if not row.name:
                    raise needed("name")
                if row.id:
                    ids.check(row.line, row.id)
                for field, value in self.cells(row).items():
                    if isinstance(value, Decimal):
                        with blaming(field):
                            job.tx.minor_units(value, field)
        rows = list(filter(job.is_sound, rows))
        await self.directory.load(Mention(row.id, row.name) for row in rows)
        return rows

    def match(self, rows: Sequence[NamedRow]) -> dict[int, Row]:
        matches = {}
        for row in rows:
            with self.job.problems.caught(row.line, "id"):
                if record := self.directory.find(Mention(row.id, row.name)):
                    matches[row.line] = record
        return matches

    def cells(self, row: NamedRow) -> Changes:
        cells = {field: getattr(row, field) for field in self.fields.model_fields}
        return {field: value for field, value in cells.items() if value is not None}

    def differences(self, row: NamedRow, record: Row) -> Changes:
        cells = self.cells(row) | {"status": row.status or record["status"]}
        if not may_rename(row.id, record):
            del cells["name"]
        elif row.name != record["name"]:  # Even a change of case.
            return _differing(self.job.tx, cells, record) | {"name": row.name}
        return _differing(self.job.tx, cells, record)

    async def said_before(self, records: Sequence[Row]) -> dict[object, Changes]:
        """By record, what files last said of each field."""
        said: dict[object, Changes] = {}
        for entry in await journal.about(self.job.tx, {record["id"] for record in records}):
            said.setdefault(entry["record_id"], {}).update((entry["detail"] or {}).get("said", {}))
        return said

    def says(self, row: NamedRow) -> Changes:
        status = {"status": row.status} if row.status else {}
        return dict(to_jsonable_python(self.cells(row) | status))

    async def save(self, rows: Sequence[NamedRow], matches: dict[int, Row]) -> None:
        """Afterwards `matches` has the new records too."""
        job, kind = self.job, self.records.kind.name
        async for batch in job.batches(rows):
            said = await self.said_before([matches[r.line] for r in batch if r.line in matches])
            new = []
            for row in filter(job.is_sound, batch):
                with job.problems.caught(row.line):
                    if record := matches.get(row.line):
                        await self._update(row, record, said.get(record["id"], {}))
                    else:
                        await self._check(self.cells(row), None)
                        new.append(row)
            added = await self.directory.add([(row.id, self.cells(row)) for row in new], "created")
            for row, record in zip(new, added, strict=True):
                if row.status == "archived":
                    await self.records.apply_move(job.tx, record["id"], row.status)
                matches[row.line] = record
                job.journal.add(kind, record["id"], "matched", detail={"said": self.says(row)})
                if job.shows(row.line):
                    job.show(row.line, **{f: _shown(job.tx, record, f) for f in self.cells(row)})
            job.summary.created += len(new)

    async def _update(self, row: NamedRow, record: Row, said: Changes) -> None:
        job, tx, says = self.job, self.job.tx, self.says(row)
        self.directory.note_name(str(row.name), record)
        differences = self.differences(row, record)
        changes = {
            field: value
            for field, value in differences.items()
            if not job.seen_before and says[field] != said.get(field)
        }
        if len(changes) < len(differences):
            job.note(msg("What was changed after an earlier import of these cells has been kept."))
        detail = {"said": says}
        if not changes:
            job.summary.unchanged += 1
            if says.items() - said.items() and not job.seen_before:
                job.journal.add(self.records.kind.name, record["id"], "matched", detail=detail)
            return
        taken = self.directory.called(changes["name"]) if "name" in changes else []
        if not self.directory.namesakes and taken not in ([], [record]):
            raise bad_cell(
                "name", msg("Another {noun} has that name.", noun=self.records.kind.noun)
            )
        await self._check(changes, record)
        with job.listing_holds(row.line):
            after = await _change(tx, self.records, record, changes)
        detail["before"] = {field: _value(tx, record, field) for field in changes}
        detail["after"] = {field: _value(tx, after, field) for field in changes}
        job.journal.add(self.records.kind.name, record["id"], "updated", detail=detail)
        for field in changes:
            values = (_shown(tx, each, field) for each in (record, after))
            job.changed(row.line, record["name"], field, *values)
        job.summary.updated += 1

    async def _check(self, changes: Changes, current: Row | None) -> None:
        """Ask the records' own rules before they write, to learn which row they refuse."""
        with blaming("unit"):  # Every other cell has been checked by now.
            await self.records.columns(self.job.tx, dict(changes), current)


def _shown(tx: Tx, record: Row, field: str) -> Shown:
    if f"{field}_minor" in record.keys():  # noqa: SIM118
        return tx.money_or_none(record[f"{field}_minor"])
    value: Shown = record[field]
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else value


def _value(tx: Tx, record: Row, field: str) -> object:
    """As the record's input takes it."""
    shown = _shown(tx, record, field)
    return getattr(shown, "amount", None) or record.get(field)


def _differing(tx: Tx, cells: Mapping[str, Any], record: Row) -> Changes:
    def differs(field: str, value: Any) -> bool:
        if isinstance(value, Decimal):
            return bool(tx.minor_units(value) != record[f"{field}_minor"])
        if field in _NAMES:
            return name_key(value) != name_key(record[field] or "")
        return bool(value != record[field])

    return {field: value for field, value in cells.items() if differs(field, value)}


async def _change(tx: Tx, records: NamedRecords[Any], record: Row, changes: Changes) -> Row:
    fields = dict(changes)
    if status := fields.pop("status", None):
        await records.apply_move(tx, record["id"], status)
    return await records.change(tx, await records.lock(tx, record["id"]), fields)


async def undo(done: journal.Done, records: NamedRecords[Any], fields: type[Partial]) -> None:
    """Put back what an import changed, and delete what it created."""
    tx, kind = done.tx, records.kind
    for id, detail in await done.entries(kind.name, "updated"):
        try:
            record = await records.lock(tx, id)
        except NotFound:
            continue
        for field, value in detail["after"].items():
            if _value(tx, record, field) != value:
                text = msg(
                    'The {field} of "{name}" has been changed again since that import.',
                    field=FieldName(field),
                    name=record["name"],
                )
                raise Conflict("in_use", text)
        status = {"status": was} if (was := detail["before"].pop("status", None)) else {}
        await _change(tx, records, record, fields(**detail["before"]).changes() | status)
    for record in await _standing(done, records, "created"):
        try:
            await records.apply_move(tx, record["id"], DELETED)
        except Conflict:
            text = msg(
                'The {noun} "{name}" has been used since that import.',
                noun=kind.noun,
                name=record["name"],
            )
            raise Conflict("in_use", text) from None


async def remove_unused(done: journal.Done, *kinds: NamedRecords[Any]) -> None:
    """Delete the records that only came along, unless they have been used or edited since."""
    for records in kinds:
        for record in await _standing(done, records, "came_along"):
            if record["version"] == 1:
                await done.tx.execute("SAVEPOINT unused")
                try:
                    await records.apply_move(done.tx, record["id"], DELETED)
                except Conflict:
                    await done.tx.execute("ROLLBACK TO SAVEPOINT unused")
                await done.tx.execute("RELEASE SAVEPOINT unused")


async def _standing(
    done: journal.Done, records: NamedRecords[Any], action: journal.Action
) -> list[Row]:
    ids = await done.ids(records.kind.name, action)
    return await done.tx.all(f"{records.select} AND r.id = ANY(:ids) ORDER BY r.id", ids=ids)
