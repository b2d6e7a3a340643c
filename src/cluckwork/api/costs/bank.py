from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.costs.access import READING, WRITING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.paging import Page
from cluckwork.costs.bank import listing, matching

router = rest_router("Bank")


@router.get("/bank-lines", dependencies=READING)
async def list_bank_lines(
    ctx: Ctx, query: Annotated[listing.BankLineQuery, Query()]
) -> Page[listing.ProposedLine]:
    """List the lines of imported statements, newest first, with what each open one may be."""
    return await listing.page(ctx, query)


@router.post("/bank-lines/match", dependencies=WRITING)
async def match_bank_lines(ctx: WriteCtx, data: matching.Decisions) -> matching.Decided:
    """Match, accept, ignore or reopen lines: all of them, or none."""
    return await matching.decide(ctx, data)


@router.get("/bank-lines/{id}", dependencies=READING)
async def get_bank_line(ctx: Ctx, id: UUID) -> listing.ProposedLine:
    """Read one line of a statement."""
    return await listing.get(ctx, id)
