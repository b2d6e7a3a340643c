"""The one public service of imports: read the file, then write it in one transaction."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal
from zoneinfo import ZoneInfo

from cluckwork.core import clock
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.context import Context
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.database import BULK_WRITE
from cluckwork.transfer.imports import entries, invoices, payments, registers, rows
from cluckwork.transfer.imports.job import (
    BATCH,
    MAX_NOTES,
    ImportOptions,
    ImportSummary,
    Job,
    Progress,
)
from cluckwork.transfer.reading.columns import columns_of
from cluckwork.transfer.reading.table import Layout, Table, read_table
from cluckwork.transfer.reading.values import Conventions

ImportKind = Literal["customers", "products", "invoices", "payments", "daily-entries"]


@dataclass(frozen=True)
class Importer:
    row_type: type[rows.BookRow]
    run: Callable[[Job[Any]], Awaitable[None]]


KINDS: dict[ImportKind, Importer] = {
    "customers": Importer(rows.CustomerRow, registers.import_customers),
    "products": Importer(rows.ProductRow, registers.import_products),
    "invoices": Importer(rows.InvoiceRow, invoices.import_invoices),
    "payments": Importer(rows.PaymentRow, payments.import_payments),
    "daily-entries": Importer(rows.EntryRow, entries.import_entries),
}


def fields_of(kind: ImportKind) -> list[str]:
    return [column.field for column in columns_of(KINDS[kind].row_type)]


async def import_file(
    ctx: Context,
    kind: ImportKind,
    data: bytes,
    options: ImportOptions,
    progress: Progress | None = None,
) -> ImportSummary:
    """Import a CSV file or a workbook. `ctx.attempt` may ask for a dry run, or carry a key."""
    ctx.caller.require(ADMIN_ONLY, "import a file")
    table = await _read(ctx, kind, data, options)

    # The arguments are what an idempotency key stands for.
    async def work(tx: Tx, sha256: str, options: ImportOptions) -> ImportSummary:
        await tx.advisory_lock("import")  # Or two runs of one file could each find its rows new.
        job = Job(tx, kind, table, options, progress)
        await job.plan_afresh()
        _check_currency(job)
        await KINDS[kind].run(job)
        job.problems.refuse_if_any(table.unused_columns)
        _note_skipped(job, sorted(table.skipped_lines))
        _audit(tx, job.summary, sha256)
        return job.summary

    service = writes(f"import.{kind}", returns=ImportSummary, mode=BULK_WRITE)(work)
    summary = await service(ctx, hashlib.sha256(data).hexdigest(), options)
    if summary.created >= BATCH and not (summary.dry_run or ctx.attempt.replayed):
        await ctx.db.refresh_statistics()
    return summary


async def _read(ctx: Context, kind: ImportKind, data: bytes, options: ImportOptions) -> Table[Any]:
    extra = await entries.grade_columns(ctx) if kind == "daily-entries" else []
    layout = Layout(kind, options.sheet, options.mapped(), extra)
    currency, zone = ctx.farm.currency, ZoneInfo(ctx.farm.timezone)
    given = Conventions(currency.code, currency.digits, zone, options.date_order, options.decimal)
    return await asyncio.to_thread(read_table, data, KINDS[kind].row_type, layout, given)


def _check_currency(job: Job[Any]) -> None:
    code = job.tx.farm.currency.code
    for row in job.rows:
        if row.currency and row.currency.upper() != code:
            cause = f"The farm's books are in {code}, not {row.currency.upper()}. Convert it first."
            job.problems.add(row.line, "currency", cause)


def _note_skipped(job: Job[Any], lines: list[int]) -> None:
    if lines:
        more = f" and {len(lines) - MAX_NOTES:,} more" if len(lines) > MAX_NOTES else ""
        shown = ", ".join(map(str, lines[:MAX_NOTES]))
        job.summary.notes.append(f"Rows skipped as totals or a footer: {shown}{more}.")


def _audit(tx: Tx, summary: ImportSummary, sha256: str) -> None:
    if summary.created or summary.updated:
        names = ("kind", "rows", "created", "updated", "totals")
        shown = {name: getattr(summary, name) for name in names}
        tx.audit("import", clock.new_id(), "imported", after=shown | {"sha256": sha256})
