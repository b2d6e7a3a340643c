from typing import Annotated

from fastapi import Query

from cluckwork.api.routing import Ctx, rest_router
from cluckwork.core.access import ANY_ROLE, DETAILS_READ
from cluckwork.http.access import role, scope
from cluckwork.oversight import details

router = rest_router("History", role(ANY_ROLE), scope(DETAILS_READ))


@router.get("/details")
async def read_details(
    ctx: Ctx, query: Annotated[details.DetailsQuery, Query()]
) -> details.Details:
    """Read only the typed text of some records of one kind, if the caller's role may see them."""
    return await details.read(ctx, query)
