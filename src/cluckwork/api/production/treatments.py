from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.production.access import READING, RECORDING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.commerce import recalls
from cluckwork.core.paging import Page
from cluckwork.production import treatments
from cluckwork.production.treatments import NewTreatment, Treatment, TreatmentQuery

router = rest_router("Treatments")


@router.post("/treatments", status_code=201, dependencies=RECORDING)
async def record_treatment(ctx: WriteCtx, data: NewTreatment) -> recalls.RecordedTreatment:
    """Record a medicine or vaccination. With waiting days, it also records the withdrawal."""
    return await recalls.record_treatment(ctx, data)


@router.get("/treatments", dependencies=READING)
async def list_treatments(ctx: Ctx, query: Annotated[TreatmentQuery, Query()]) -> Page[Treatment]:
    """List the treatments that overlap the dates, newest first, or the doses that are due."""
    return await treatments.page(ctx, query)


@router.get("/treatments/{id}", dependencies=READING)
async def get_treatment(ctx: Ctx, id: UUID) -> Treatment:
    """Read one treatment."""
    return await treatments.get(ctx, id)
