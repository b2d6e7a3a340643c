"""The one public service of exports.

Rows stream from one snapshot into a scratch file, a batch at a time. A slow download then holds
no connection, and a failure is an error instead of a file cut short.
"""

import asyncio
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from decimal import Decimal
from tempfile import TemporaryFile
from typing import IO, Annotated, Literal

from pydantic import Field

from cluckwork.core import clock
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.context import Context
from cluckwork.core.data_sets import DataSet
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase, Dates, unknown_names
from cluckwork.core.transaction import Tx, transaction
from cluckwork.db.connection import Row
from cluckwork.db.database import BULK_READ
from cluckwork.production.grades import grades
from cluckwork.transfer.exports.data_sets import DATA_SETS, SCOPE_OF
from cluckwork.transfer.imports.entries import grade_field
from cluckwork.transfer.writers import Value, Writer, writer_for

WHOLE_FARM = "all"
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "zip": "application/zip",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_BATCH = 2000
_CHUNK_BYTES = 256 * 1024
_EGGS_OF_GRADE = """
    (SELECT sum(quantity * eggs_per_unit) FROM entry_grades
     WHERE farm_id = :farm AND entry_id = r.id AND grade_id = :{0}) AS {0},
"""


class ExportOptions(Dates):
    format: Annotated[Literal["csv", "xlsx"], AnyCase] = Field(
        "csv", description="The whole farm as `csv` is a zip of files."
    )


@dataclass(frozen=True)
class Download:
    filename: str
    media_type: str
    size_bytes: int
    rows: dict[str, int]  # By data set.
    file: IO[bytes]

    def __post_init__(self) -> None:
        weakref.finalize(self, self.file.close)  # For a download that never starts.

    @property
    def headers(self) -> dict[str, str]:
        return {
            "Content-Disposition": f'attachment; filename="{self.filename}"',
            "Content-Length": str(self.size_bytes),
            "Cache-Control": "no-store",
        }

    def chunks(self) -> Iterator[bytes]:
        """The content, once. Its scratch file goes when this ends."""
        with self.file:
            self.file.seek(0)
            while chunk := self.file.read(_CHUNK_BYTES):
                yield chunk


async def export_file(ctx: Context, name: str, options: ExportOptions) -> Download:
    ctx.caller.require(ADMIN_ONLY, "export the books")
    names = _chosen(ctx, name, options)
    extension = extension_of(name, options)
    with ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile())
        with writer_for(extension, file) as writer:
            async with transaction(ctx, BULK_READ) as tx:
                rows = {each: await _write(tx, writer, each, options) for each in names}
            await asyncio.to_thread(writer.finish)
        # A snapshot cannot write. Nothing is handed over until this has committed.
        async with transaction(ctx) as tx:
            shown = {"data_set": name, "rows": sum(rows.values()), **options.model_dump()}
            tx.audit("export", clock.new_id(), "exported", after=shown)
        on_failure.pop_all()
    filename = f"{ctx.farm.code}-{name}-{tx.today}.{extension}"
    return Download(filename, MEDIA_TYPES[extension], file.seek(0, 2), rows, file)


def extension_of(name: str, options: ExportOptions) -> str:
    return "zip" if (name, options.format) == (WHOLE_FARM, "csv") else options.format


def _chosen(ctx: Context, name: str, options: ExportOptions) -> list[str]:
    if name == WHOLE_FARM:
        return [each for each in DATA_SETS if ctx.has_scope(SCOPE_OF[each])]
    if name not in DATA_SETS:
        told = unknown_names([name], [WHOLE_FARM, *DATA_SETS])
        raise Invalid("unknown_data_set", f"Data set: {told}.")
    if (options.date_from or options.date_to) and not DATA_SETS[name].dated_by:
        raise Invalid("invalid_input", f"An export of {name} has no dates. Leave them out.")
    ctx.caller.require_scope(SCOPE_OF[name])
    return [name]


async def _write(tx: Tx, writer: Writer, name: str, options: ExportOptions) -> int:
    graded = {f"grade_{n}": grade for n, grade in enumerate(await grades.load_all(tx))}
    sql = _query(DATA_SETS[name], options, "".join(map(_EGGS_OF_GRADE.format, graded)))
    params = {
        "currency": tx.farm.currency.code,
        "timezone": tx.farm.timezone,
        "date_from": options.date_from,
        "date_to": options.date_to,
        **{key: grade.id for key, grade in graded.items()},
    }
    # The outer join gives a row even when the data set has none, and a row knows its columns.
    empty = await tx.one(f"SELECT d.* FROM (SELECT) one LEFT JOIN ({sql}) d ON false", **params)
    columns = list(empty.keys())
    amounts = [at for at, column in enumerate(columns) if column.endswith("_minor")]
    titles = {key: grade_field(grade.name) for key, grade in graded.items()}
    writer.start_table(name, [titles.get(each, each.removesuffix("_minor")) for each in columns])

    def values(row: Row) -> Sequence[Value]:
        cells = list(row)
        for at in amounts:
            if cells[at] is not None:
                cells[at] = Decimal(tx.money(cells[at]).amount)
        return cells

    count, batch = 0, []
    async for row in tx.stream(sql, **params):
        batch.append(row)
        if len(batch) == _BATCH:
            await asyncio.to_thread(writer.write, map(values, batch))
            count, batch = count + _BATCH, []
    await asyncio.to_thread(writer.write, map(values, batch))
    return count + len(batch)


def _query(data_set: DataSet, options: ExportOptions, grade_columns: str) -> str:
    conditions = ["r.farm_id = :farm"]
    if data_set.dated_by and options.date_from:
        conditions.append(f"{data_set.dated_by} >= :date_from")
    if data_set.dated_by and options.date_to:
        conditions.append(f"{data_set.dated_by} <= :date_to")
    return f"""
        SELECT {data_set.columns.format(grades=grade_columns)}
        FROM {data_set.table} r {data_set.joins}
        WHERE {" AND ".join(conditions)} ORDER BY {data_set.order}
    """
