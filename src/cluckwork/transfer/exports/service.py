"""The one public service of exports.

Rows stream from one snapshot into a scratch file, a batch at a time. A slow download then holds
no connection, and a failure is an error instead of a file cut short.
"""

import asyncio
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import date
from tempfile import TemporaryFile
from typing import IO, Annotated
from urllib.parse import urlencode

from pydantic import Field

from cluckwork.core import clock
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.context import Context
from cluckwork.core.discovery import declared
from cluckwork.core.disk import refusing_when_full
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase
from cluckwork.core.messages import Joined, any_of, msg
from cluckwork.core.transaction import transaction
from cluckwork.db.database import BULK_READ
from cluckwork.transfer.exports.data_sets import AS_EXPORTS, WHOLE_FARM
from cluckwork.transfer.exports.definition import Export, ExportOptions, Output
from cluckwork.transfer.reading.cells import show
from cluckwork.transfer.writers import writer_for

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "zip": "application/zip",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
EXPORTS = {WHOLE_FARM.name: WHOLE_FARM, **AS_EXPORTS} | {
    each.name: each for each in declared(Export, "cluckwork.transfer.exports")
}
DOWNLOAD_PATH = "/settings/export/download"
_CHUNK_BYTES = 256 * 1024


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


class ExportChoice(ExportOptions):
    data_set: Annotated[str, Field(max_length=60), AnyCase] = Field(
        WHOLE_FARM.name,
        description="Such as `invoices`, `balances` or `accountant` (a pack for one).",
    )


@dataclass(slots=True)
class PreparedExport:
    url: str


def offered_to(ctx: Context) -> list[Export]:
    return [each for each in EXPORTS.values() if ctx.caller.holds(each.scope)]


async def export_file(ctx: Context, name: str, options: ExportOptions) -> Download:
    ctx.caller.require(ADMIN_ONLY, msg("export the books"))
    extension = extension_of(name, options)
    ctx.caller.require_scope(EXPORTS[name].scope)
    with refusing_when_full(), ExitStack() as on_failure:
        file = TemporaryFile()  # noqa: SIM115
        on_failure.callback(_discard, file)
        with writer_for(extension, file) as writer:
            out = Output(file, writer)
            async with transaction(ctx, BULK_READ) as tx:
                await EXPORTS[name].write(tx, options, out)
            await asyncio.to_thread(writer.finish)
        size_bytes = file.seek(0, 2)
        # A snapshot cannot write. Nothing is handed over until this has committed.
        async with transaction(ctx) as tx:
            shown = options.model_dump() | {"data_set": name, "rows": sum(out.rows.values())}
            tx.audit("export", clock.new_id(), "exported", after=shown)
        on_failure.pop_all()
    return Download(
        filename=f"{ctx.farm.code}-{name}-{_period(options, tx.today)}.{extension}",
        media_type=MEDIA_TYPES.get(extension, "text/plain; charset=utf-8"),
        size_bytes=size_bytes,
        rows=out.rows,
        file=file,
    )


async def prepare(ctx: Context, data: ExportChoice) -> PreparedExport:
    """The address holds no secret: whoever opens it signs in, and needs the right to export."""
    ctx.caller.require(ADMIN_ONLY, msg("export the books"))
    extension_of(data.data_set, data)
    ctx.caller.require_scope(EXPORTS[data.data_set].scope)
    query = urlencode(data.model_dump(exclude_none=True))
    return PreparedExport(url=f"{ctx.db.site.public_url}{DOWNLOAD_PATH}?{query}")


def extension_of(name: str, options: ExportOptions) -> str:
    """The kind of file that an export makes, if it can be made with these options."""
    if (export := EXPORTS.get(name)) is None:
        text = msg(
            "There is no data set {name}. The data sets are: {names}.",
            name=show(name),
            names=Joined(tuple(EXPORTS)),
        )
        raise Invalid("unknown_data_set", text)
    if (options.date_from or options.date_to) and not export.dated:
        text = msg("An export of {name} has no dates. Leave them out.", name=name)
        raise Invalid("invalid_input", text)
    if options.format not in export.extensions:
        formats = any_of(export.extensions)
        text = msg("The format of {name} is {formats}.", name=name, formats=formats)
        raise Invalid("invalid_input", text)
    return export.extensions[options.format]


def _period(options: ExportOptions, today: date) -> str:
    start = f"from-{options.date_from}-" if options.date_from else ""
    return f"{start}as-of-{options.date_to or today}" if start or options.date_to else str(today)


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # Closing tries once more to write what did not fit.
        file.close()
