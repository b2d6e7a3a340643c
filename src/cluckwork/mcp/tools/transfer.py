from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.context import Context
from cluckwork.mcp.registry import Tools
from cluckwork.transfer.exports.service import ExportChoice, PreparedExport, prepare

tools = Tools("Exports", policy=ADMIN_ONLY, toolsets=["setup", "costs"])


@tools.read(mirrors=["prepare_export"])
async def prepare_export(ctx: Context, args: ExportChoice) -> PreparedExport:
    """Returns the address of a download (it asks for a sign-in) of a data_set from date_from to
    date_to, in a format."""
    return await prepare(ctx, args)
