from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.production.access import READING, RECORDING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.paging import Page
from cluckwork.production import report
from cluckwork.production.entries import correcting, grading, recording
from cluckwork.production.entries import records as entries
from cluckwork.production.entries.inputs import Correction, NewEntry
from cluckwork.production.entries.records import DailyEntry, EntryQuery
from cluckwork.production.report import Production, ProductionQuery

router = rest_router("Daily entries")


@router.get("/daily-entries", dependencies=READING)
async def list_daily_entries(ctx: Ctx, query: Annotated[EntryQuery, Query()]) -> Page[DailyEntry]:
    """List daily entries, newest day first."""
    return await entries.page(ctx, query)


@router.post("/daily-entries", status_code=201, dependencies=RECORDING)
async def record_daily_entry(ctx: WriteCtx, data: NewEntry) -> DailyEntry:
    """Record a flock's day. A day that has an entry needs a `mode`."""
    return await recording.record(ctx, data)


@router.get("/daily-entries/{id}", dependencies=READING)
async def get_daily_entry(ctx: Ctx, id: UUID) -> DailyEntry:
    """Read one daily entry."""
    return await entries.get(ctx, id)


@router.post("/daily-entries/{id}/correct", dependencies=RECORDING)
async def correct_daily_entry(ctx: WriteCtx, id: UUID, data: Correction) -> DailyEntry:
    """Change an entry's given counts. A worker may correct only a fresh one of their own."""
    return await correcting.correct(ctx, id, data)


@router.post("/gradings", status_code=201, dependencies=RECORDING)
async def record_grading(ctx: WriteCtx, data: grading.NewGrading) -> grading.Grading:
    """Grade eggs that a flock's submitted entries left ungraded."""
    return await grading.record(ctx, data)


@router.get("/reports/production", dependencies=READING)
async def read_production(ctx: Ctx, query: Annotated[ProductionQuery, Query()]) -> Production:
    """Sum eggs, hen-day rate, losses, deaths and missing entries. Default: the last 7 days."""
    return await report.read(ctx, query)
