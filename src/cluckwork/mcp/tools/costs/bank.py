from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.context import Context
from cluckwork.core.paging import Page
from cluckwork.costs.bank import listing, matching
from cluckwork.mcp.registry import Tools

tools = Tools("Bank", ADMIN_ONLY, COSTS_WRITE, COSTS_READ, toolsets=["costs"])


@tools.read(mirrors=["list_bank_lines", "get_bank_line"])
async def list_bank_lines(ctx: Context, args: listing.BankLineQuery) -> Page[listing.ProposedLine]:
    """Returns imported statement lines, with proposals. Filters: status, account, reference,
    date_from, date_to."""
    return await listing.page(ctx, args)


@tools.write(mirrors=["match_bank_lines"], destructive=True, holds=["unusual", "duplicate"])
async def match_bank_lines(ctx: Context, args: matching.Decisions) -> matching.Decided:
    """Match statement lines, or record them as new. Returns them."""
    return await matching.decide(ctx, args)
