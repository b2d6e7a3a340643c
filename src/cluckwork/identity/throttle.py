"""Limits counted in Postgres, so that they hold across workers, machines and restarts."""

import ipaddress
import math
from dataclasses import dataclass
from datetime import timedelta

from cluckwork.core import clock
from cluckwork.core.errors import RateLimited
from cluckwork.core.messages import Message, msg
from cluckwork.db.database import Database
from cluckwork.identity.authentication import secret_hash

_COUNT = """
    INSERT INTO throttles AS t (key_hash, count, expires_at) VALUES (:key, 1, :expires_at)
    ON CONFLICT (key_hash) DO UPDATE SET
        count = CASE WHEN t.expires_at > :now THEN t.count + 1 ELSE 1 END,
        expires_at = CASE WHEN t.expires_at > :now THEN t.expires_at ELSE :expires_at END
    RETURNING count, expires_at
"""
_REFUND = "UPDATE throttles SET count = count - 1 WHERE key_hash = :key AND count > 0"


@dataclass(frozen=True, slots=True)
class Throttle:
    name: str
    counts: Message
    limit: int
    window: timedelta

    async def count(self, db: Database, key: str) -> None:
        """Count before trying, or many tries at once would all pass."""
        if wait := await self._seconds_to_wait(db, key):
            raise RateLimited(
                "rate_limited",
                msg(
                    "Too many {tries}. Try again in {minutes} min.",
                    tries=self.counts,
                    minutes=math.ceil(wait / 60),
                ),
                retry_after_seconds=wait,
            )

    async def allows(self, db: Database, key: str) -> bool:
        """Count, and say whether that was within the limit."""
        return not await self._seconds_to_wait(db, key)

    async def refund(self, db: Database, key: str) -> None:
        await db.look_up(_REFUND, key=self._hash(key))

    async def _seconds_to_wait(self, db: Database, key: str) -> int:
        now = clock.now()
        row = await db.look_up(_COUNT, key=self._hash(key), now=now, expires_at=now + self.window)
        assert row is not None
        wait: int = math.ceil((row["expires_at"] - now).total_seconds())
        return wait if row["count"] > self.limit else 0

    def _hash(self, key: str) -> bytes:
        return secret_hash(f"{self.name} {key}")


def network_of(address: str) -> str:
    """One IPv6 subscriber holds a whole /64, so it counts as one address."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


async def forget_old_counts(db: Database) -> None:
    async with db.across_farms() as connection:
        await connection.execute("DELETE FROM throttles WHERE expires_at < :now", now=clock.now())
