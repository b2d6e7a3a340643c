"""Making a secret at most once. A stored result would hold it, so only the key is stored."""

from cluckwork.core.context import Context
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import msg
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx

_USED = """
    SELECT true FROM idempotency_keys WHERE farm_id = :farm AND user_id = :user AND key = :key
"""


@reads
async def was_sent(tx: Tx, key: str) -> bool:
    """Whether any write of the caller's has gone through under this key."""
    return key.isprintable() and bool(await tx.value(_USED, user=tx.caller.user_id, key=key))


async def spend_key(ctx: Context) -> Context:
    """Refuse a key that was used before. Returns the context, with no key, to write with."""
    await _spend(ctx)
    if ctx.attempt.replayed:
        raise Conflict(
            "already_sent",
            msg(
                "This was already sent, and a secret is shown only once. "
                "If you missed it, make a new one."
            ),
        )
    return ctx.attempting()


@writes("key.spend")
async def _spend(tx: Tx) -> bool:
    return True
