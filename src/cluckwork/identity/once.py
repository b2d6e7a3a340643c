"""Making a secret at most once. A stored result would hold it, so only the key is stored."""

from cluckwork.core.context import Context
from cluckwork.core.errors import Conflict
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx


async def spend_key(ctx: Context) -> Context:
    """Refuse a key that was used before. Returns the context, with no key, to write with."""
    await _spend(ctx)
    if ctx.attempt.replayed:
        raise Conflict(
            "already_sent",
            "This was already sent, and a secret is shown only once. "
            "If you missed it, revoke the token or reset the password.",
        )
    return ctx.attempting()


@writes("key.spend")
async def _spend(tx: Tx) -> bool:
    return True
