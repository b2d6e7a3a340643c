"""The one public service of imports: read the file, then write it in one transaction."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Literal
from uuid import UUID
from weakref import WeakKeyDictionary
from zoneinfo import ZoneInfo

from cluckwork.core.access import ADMIN_ONLY, FARM_READ
from cluckwork.core.context import Context
from cluckwork.core.discovery import declared
from cluckwork.core.errors import Unavailable
from cluckwork.core.messages import msg
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.db.database import BULK_WRITE, Database
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import BATCH, Job, Progress
from cluckwork.transfer.imports.journal import Journal
from cluckwork.transfer.imports.options import ImportOptions
from cluckwork.transfer.imports.summary import ImportSummary
from cluckwork.transfer.reading.columns import Column, columns_of
from cluckwork.transfer.reading.numbers import own_signs
from cluckwork.transfer.reading.table import Layout, Table, check_size, naming_columns, read_table
from cluckwork.transfer.reading.values import Conventions

TURN_WAIT_SECONDS = 60
MAX_READERS = 3  # In one worker, of all farms together.

_DECLARED = declared(Importer, "cluckwork.transfer.imports.kinds")
KINDS = {each.name: each for each in sorted(_DECLARED, key=lambda each: each.rank)}
if TYPE_CHECKING:
    ImportKind = str
else:
    ImportKind = Literal[tuple(KINDS)]


class _Shares:
    """A farm reads and holds one file at a time, so its files never keep another farm waiting."""

    def __init__(self) -> None:
        self.turns: dict[UUID, asyncio.Semaphore] = defaultdict(asyncio.Semaphore)
        self.readers = asyncio.Semaphore(MAX_READERS)


_SHARES: WeakKeyDictionary[Database, _Shares] = WeakKeyDictionary()


def fields_of(kind: ImportKind) -> list[str]:
    return [column.field for column in columns_of(KINDS[kind].row_type)]


async def farm_fields_of(ctx: Context, kind: ImportKind) -> list[str]:
    """Those that the farm's own grades, units and flocks add."""
    return [column.field for column in await _farm_columns(ctx, KINDS[kind])]


async def import_file(
    ctx: Context,
    kind: ImportKind,
    data: bytes,
    options: ImportOptions,
    progress: Progress | None = None,
) -> ImportSummary:
    """Import a file. `ctx.attempt` may ask for a dry run, or carry a key."""
    importer = KINDS[kind]
    ctx.caller.require(ADMIN_ONLY, msg("import a file"))
    ctx.caller.require_scope(importer.scope)
    check_size(len(data))

    # The arguments are what an idempotency key stands for.
    @writes(f"import.{kind}", returns=ImportSummary, mode=BULK_WRITE)
    async def store(tx: Tx, sha256: str, options: ImportOptions) -> ImportSummary:
        await tx.advisory_lock("import")  # Or two runs of one file could each find its rows new.
        tx.holds_unusual = tx.holds_duplicates = False  # An import lists and matches instead.
        journal = Journal(tx, kind, sha256, options, audits_totals=importer.read_scope is FARM_READ)
        job = Job(
            tx,
            table,
            kind=kind,
            options=options,
            journal=journal,
            seen_before=await journal.seen_before(),
            progress=progress,
        )
        await job.plan_afresh()
        _check_currency(job)
        await importer.run(job)
        return await job.finish()

    shares = _SHARES.setdefault(ctx.db, _Shares())
    async with _holding(shares.turns[ctx.farm.id]):
        layout = Layout(
            usual_sheet=kind,
            sheet=options.sheet,
            mapped=options.mapped(),
            ignored=options.ignore,
            extra_columns=await _farm_columns(ctx, importer),
        )
        async with _holding(shares.readers):
            table = await asyncio.to_thread(_read, ctx, importer, data, layout, options)
        with naming_columns(table.uses):
            summary = await store(ctx, hashlib.sha256(data).hexdigest(), options)
    if summary.created >= BATCH and not (summary.dry_run or ctx.attempt.replayed):
        await ctx.db.refresh_statistics()
    return summary


@asynccontextmanager
async def _holding(share: asyncio.Semaphore) -> AsyncIterator[None]:
    try:
        await asyncio.wait_for(share.acquire(), TURN_WAIT_SECONDS)
    except TimeoutError:
        text = msg("Other files are still being imported. Try again when they are done.")
        raise Unavailable("unavailable", text) from None
    try:
        yield
    finally:
        share.release()


async def _farm_columns(ctx: Context, importer: Importer) -> list[Column]:
    load = importer.farm_columns
    return list(await reads(load)(ctx.attempting())) if load else []


def _read(
    ctx: Context, importer: Importer, data: bytes, layout: Layout, options: ImportOptions
) -> Table[Any]:
    given = Conventions(
        currency=ctx.farm.currency.code,
        precision=ctx.farm.currency.digits,
        zone=ZoneInfo(ctx.farm.timezone),
        date_order=options.date_order,
        decimal=options.decimal,
    )
    table = importer.read(data, given) if importer.read else None
    return table or read_table(data, importer.row_type, layout, given)


def _check_currency(job: Job[Any]) -> None:
    code = job.tx.farm.currency.code
    for row in job.rows:
        if row.currency and row.currency.casefold() not in own_signs(code) and row.has_money():
            cause = msg(
                "The farm's books are in {ours}, not {theirs}. Convert it first.",
                ours=code,
                theirs=row.currency.upper(),
            )
            job.problems.add(row.line, "currency", cause)
