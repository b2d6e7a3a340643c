"""Importing customers and products. A filled cell sets its field, and an empty one leaves it."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Any
from uuid import UUID

from cluckwork.commerce.customers import CustomerFields, customers
from cluckwork.commerce.products import ProductFields, products
from cluckwork.core.named import Changes, NamedRecords
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.grades import grades
from cluckwork.production.units import units
from cluckwork.transfer.imports.directory import Directory, Mention, may_rename
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.rows import CustomerRow, NamedRow, ProductRow
from cluckwork.transfer.reading.problems import Unique, bad_cell, blaming

_FIELDS = {"customer": CustomerFields.model_fields, "product": ProductFields.model_fields}
_NAMES = ("name", "grade", "unit")


async def import_customers(job: Job[CustomerRow]) -> None:
    directory = Directory(job, customers, namesakes=True)
    rows = await _open(job, customers, directory)
    matches = _match_directly(job, directory, [row for row in rows if row.id])
    by_name = defaultdict(list)
    for row in rows:
        if not row.id:
            by_name[name_key(str(row.name))].append(row)
    taken = {record["id"] for record in matches.values()}
    async for batch in job.batches(list(by_name.values()), counted=False):
        for namesakes in batch:
            matches |= _match_namesakes(job, directory, namesakes, taken)
    await _save(job, customers, directory, rows, matches)


async def import_products(job: Job[ProductRow]) -> None:
    directory = Directory(job, products)
    rows = await _open(job, products, directory)
    names = Unique("name", "name. Each product has its own.")
    for row in rows:
        with job.problems.caught(row.line):
            names.check(row.line, name_key(str(row.name)))
            await _define_measures(job, row)
    matches = _match_directly(job, directory, rows)
    renaming = any(_renames(row, matches[row.line]) for row in rows if row.line in matches)
    ids = [each["id"] for each in matches.values()]
    await products.lock_together(job.tx, ids, renaming=renaming)
    await _save(job, products, directory, rows, matches)


async def _open(job: Job[Any], register: NamedRecords[Any], directory: Directory) -> list[Any]:
    """The rows that can be saved, with the records that they mention loaded."""
    ids = Unique("id", "id.")
    for row in job.live_rows():
        with job.problems.caught(row.line):
            if not row.name:
                raise bad_cell("name", f"It is empty. A {register.kind.name} must have a name.")
            if row.id:
                ids.check(row.line, row.id)
            for field, value in _filled(register, row).items():
                if isinstance(value, Decimal):
                    with blaming(field):
                        job.tx.minor_units(value, field)
    rows = job.live_rows()
    await directory.load(Mention(row.id, row.name) for row in rows)
    return rows


async def _define_measures(job: Job[ProductRow], row: ProductRow) -> None:
    """A row that says how many eggs its unit holds, as an export does, brings unit and grade."""
    if not (row.unit and row.eggs_per_unit):
        return
    for register, name, more in (
        (grades, row.grade, {}),
        (units, row.unit, {"eggs": row.eggs_per_unit}),
    ):
        if name and not await register.names.find_if_any(job.tx, name):
            await register.add(job.tx, [{"name": name, **more}])
            job.also_created(register.kind.name, name)
    unit = await units.find_spoken(job.tx, row.unit)
    if unit["eggs"] != row.eggs_per_unit:
        raise bad_cell(
            "eggs_per_unit",
            f'On this farm "{unit["name"]}" holds {unit["eggs"]} eggs. Change the unit first.',
        )


def _match_directly(
    job: Job[Any], directory: Directory, rows: Sequence[NamedRow]
) -> dict[int, Row]:
    matches = {}
    for row in rows:
        with job.problems.caught(row.line), blaming("id"):
            if record := directory.find(Mention(row.id, row.name)):
                matches[row.line] = record
    return matches


def _match_namesakes(
    job: Job[CustomerRow], directory: Directory, rows: list[CustomerRow], taken: set[UUID]
) -> dict[int, Row]:
    """Pair rows of one name with the customers that they equal, then a last row with the last."""
    name = str(rows[0].name)
    free = [record for record in directory.called(name) if record["id"] not in taken]
    matches, others = {}, []
    # A row with few cells equals many customers, so it chooses last.
    for row in sorted(rows, key=lambda row: -len(_filled(customers, row))):
        equal = (record for record in free if not _changes(job.tx, customers, row, record))
        if record := next(equal, None):
            matches[row.line] = record
            free.remove(record)
        else:
            others.append(row)
    if len(others) == len(free) == 1:
        matches[others[0].line] = free[0]
    elif free:
        for row in others:
            job.problems.add(row.line, "name", directory.ambiguous(name).message)
    return matches


async def _save(
    job: Job[Any],
    register: NamedRecords[Any],
    directory: Directory,
    rows: Sequence[NamedRow],
    matches: dict[int, Row],
) -> None:
    tx = job.tx
    async for batch in job.batches(rows):
        new = []
        for row in filter(job.is_sound, batch):
            with job.problems.caught(row.line):
                if record := matches.get(row.line):
                    await _update(job, register, directory, row, record)
                else:
                    await _check(tx, register, _filled(register, row), None)
                    new.append(row)
        added = await directory.add([(row.id, _filled(register, row)) for row in new])
        for row, record in zip(new, added, strict=True):
            if row.status == "archived":
                await register.apply_move(tx, record["id"], row.status)
        job.summary.created += len(new)


async def _update(
    job: Job[Any], register: NamedRecords[Any], directory: Directory, row: NamedRow, record: Row
) -> None:
    changes = _changes(job.tx, register, row, record)
    if _renames(row, record):
        if register is products and directory.called(str(row.name)) not in ([], [record]):
            raise bad_cell("name", "Another product has that name.")
        changes["name"] = row.name
    if not changes:
        job.summary.unchanged += 1
        return
    status = changes.pop("status", None)
    await _check(job.tx, register, changes, record)
    if status:
        await register.apply_move(job.tx, record["id"], status)
    await register.change(job.tx, await register.lock(job.tx, record["id"]), changes)
    job.summary.updated += 1


def _renames(row: NamedRow, record: Row) -> bool:
    return may_rename(row.id, record) and row.name != record["name"]


async def _check(
    tx: Tx, register: NamedRecords[Any], changes: Changes, current: Row | None
) -> None:
    """Ask the register's rules before it writes, to learn which row and column they refuse."""
    if "grade" in changes:
        with blaming("grade"):
            await grades.find_active(tx, changes["grade"])
    with blaming("unit"):  # Every other cell has been checked by now.
        await register.columns(tx, dict(changes), current)


def _filled(register: NamedRecords[Any], row: NamedRow) -> Changes:
    cells = {field: getattr(row, field) for field in _FIELDS[register.kind.name]}
    return {field: value for field, value in cells.items() if value is not None}


def _changes(tx: Tx, register: NamedRecords[Any], row: NamedRow, record: Row) -> Changes:
    def differs(field: str, value: Any) -> bool:
        if isinstance(value, Decimal):
            return bool(tx.minor_units(value) != record[f"{field}_minor"])
        if field in _NAMES:
            return name_key(value) != name_key(record[field] or "")
        return bool(value != record[field])

    cells = _filled(register, row) | {"status": row.status or record["status"]}
    return {field: value for field, value in cells.items() if differs(field, value)}
