"""Idempotency keys: claimed first in a write's transaction, and committed with it."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from cluckwork.core.access import POLICIES, SCOPES, Caller
from cluckwork.core.errors import Conflict, Forbidden
from cluckwork.core.messages import msg
from cluckwork.core.request_hashes import hashes_in_0_1, request_hash
from cluckwork.core.transaction import Tx
from cluckwork.db.database import Database

KEPT_DAYS = 7

_THE_KEY = "farm_id = :farm AND user_id = :user AND operation = :operation AND key = :key"
# A concurrent claim of the same key waits here until the first one commits or rolls back.
_CLAIM = """
    INSERT INTO idempotency_keys (farm_id, user_id, operation, key, arguments_hash)
    VALUES (:farm, :user, :operation, :key, :arguments_hash)
    ON CONFLICT DO NOTHING RETURNING true
"""
_RECALL = f"SELECT arguments_hash, grants, result FROM idempotency_keys WHERE {_THE_KEY}"
_KEEP = f"UPDATE idempotency_keys SET result = :result, grants = :grants WHERE {_THE_KEY}"
_FORGET = f"""
    DELETE FROM idempotency_keys WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM idempotency_keys
        WHERE created_at < now() - interval '{KEPT_DAYS} days' LIMIT 50000))
"""


class Claim:
    def __init__(self, tx: Tx, operation: str, key: str) -> None:
        self._tx = tx
        self._key = {"user": tx.caller.user_id, "operation": operation, "key": key}

    async def earlier_result(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bytes | None:
        """Take the key, or return the result that it already stands for."""
        arguments_hash = request_hash(args, kwargs)
        if await self._tx.value(_CLAIM, arguments_hash=arguments_hash, **self._key):
            return None
        earlier = await self._tx.one(_RECALL, **self._key)
        stored_hash = earlier["arguments_hash"]
        if stored_hash != arguments_hash and stored_hash not in hashes_in_0_1(args, kwargs):
            raise Conflict(
                "idempotency_key_reused",
                msg(
                    "This idempotency key was used with other arguments, and that write stands. "
                    "Use a new key for a new write."
                ),
            )
        if not all(_still_has(self._tx.caller, grant) for grant in earlier["grants"]):
            raise Forbidden(
                "forbidden", msg("This write was made, but you may no longer see or repeat it.")
            )
        return bytes(earlier["result"])

    async def keep(self, result: bytes) -> None:
        kept = self._key | {"result": result, "grants": list(self._tx.grants)}
        async with self._tx.writing_together():
            await self._tx.execute_many(_KEEP, [kept])
            await self._tx.flush_audit()


def _still_has(caller: Caller, grant: str) -> bool:
    if grant in SCOPES:
        return caller.holds(SCOPES[grant])
    for policy in POLICIES:
        if policy.name == grant:
            return caller.may(policy)
    return caller.sees_flock(UUID(grant))


async def forget_old_keys(db: Database) -> None:
    async with db.across_farms() as connection:
        await connection.execute(_FORGET)
