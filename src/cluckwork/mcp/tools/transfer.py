from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.context import Context
from cluckwork.mcp.registry import Tools
from cluckwork.transfer.exports.service import ExportChoice, PreparedExport, prepare

tools = Tools("Exports", policy=ADMIN_ONLY, toolsets=["setup", "costs"])


@tools.read(mirrors=["prepare_export"])
async def prepare_export(ctx: Context, args: ExportChoice) -> PreparedExport:
    """For a spreadsheet of the books. Returns a download address that asks the user to sign in."""
    return await prepare(ctx, args)
