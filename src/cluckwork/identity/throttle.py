"""Limits counted in Postgres, so that they hold across workers, machines and restarts."""

import ipaddress
import math
from dataclasses import dataclass
from datetime import timedelta

from cluckwork.core import clock
from cluckwork.core.errors import RateLimited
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
    counts: str
    limit: int
    window: timedelta

    async def count(self, db: Database, key: str) -> None:
        """Count before trying, or many tries at once would all pass."""
        now = clock.now()
        row = await db.look_up(_COUNT, key=self._hash(key), now=now, expires_at=now + self.window)
        assert row is not None
        if row["count"] > self.limit:
            wait = math.ceil((row["expires_at"] - now).total_seconds())
            raise RateLimited(
                "rate_limited",
                f"Too many {self.counts}. Try again in {math.ceil(wait / 60)} min.",
                retry_after_seconds=wait,
            )

    async def refund(self, db: Database, key: str) -> None:
        await db.look_up(_REFUND, key=self._hash(key))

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
