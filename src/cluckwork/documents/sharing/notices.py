"""Mail that did not go, for Today."""

from collections.abc import AsyncIterator

from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.messages import all_of, msg
from cluckwork.core.notices import MAX_NAMED, Notice, Watch, short
from cluckwork.core.transaction import Tx
from cluckwork.documents.sharing import links


async def _undelivered(tx: Tx) -> AsyncIterator[Notice]:
    found = await links.find(tx, links.LinkQuery(undelivered=True))
    names = list(dict.fromkeys(short(each.customer or "") for each in found.items))
    if names:
        more = [] if found.complete and len(names) <= MAX_NAMED else [msg("others")]
        text = msg("Mail to {names} has not gone.", names=all_of([*names[:MAX_NAMED], *more]))
        yield Notice("mail_failed", text, f"{links.KIND.page_path}?undelivered=true")


WATCH = Watch(_undelivered, SALES_ACCESS)
