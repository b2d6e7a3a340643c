from cluckwork.core.access import SALES_ACCESS, SALES_FLOW, SALES_WRITE
from cluckwork.core.context import Context
from cluckwork.documents.catalogue import PAPERS
from cluckwork.documents.sharing import reminders, sharing
from cluckwork.mcp.registry import Tools, Variant

tools = Tools("Documents", SALES_FLOW, SALES_WRITE, toolsets=["sales"])


@tools.write(
    variants=[
        Variant({"kind": kind}, each.policy, f"share_{kind}") for kind, each in PAPERS.items()
    ],
    toolsets=["sales", "production"],
    holds=["duplicate"],
    open_world=True,
)
async def share_document(ctx: Context, args: sharing.Share) -> sharing.Shared:
    """Returns the url of a PDF, open to whoever holds it, and a text to paste. It is emailed only
    if mail says `queued`. Dates suit a statement (default 90 days) or inspection (this year)."""
    return await sharing.share(ctx, args)


@tools.write(policy=SALES_ACCESS, mirrors=["send_reminders"], open_world=True)
async def send_reminders(ctx: Context, args: reminders.Round) -> reminders.Reminders:
    """Reminds every late customer not reminded today. Show the user a dry_run first. Returns each
    with a text to paste unless mail is `queued`. If any are remaining, call again."""
    return await reminders.send(ctx, args)
