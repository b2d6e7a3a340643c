"""What one worker holds for its lifetime."""

import math
import time
from dataclasses import dataclass

from limits import RateLimitItem
from limits.aio.storage import MemoryStorage, Storage
from limits.aio.strategies import FixedWindowRateLimiter
from limits.errors import StorageError
from limits.storage import storage_from_string
from starlette.requests import HTTPConnection

from cluckwork.core.errors import RateLimited
from cluckwork.core.messages import msg
from cluckwork.db.database import Database


class Limiter:
    def __init__(self, redis_url: str | None) -> None:
        self._own = self._shared = FixedWindowRateLimiter(MemoryStorage())
        if redis_url:
            storage = storage_from_string(
                f"async+{redis_url}",
                wrap_exceptions=True,
                implementation="redispy",
                socket_timeout=0.5,
                socket_connect_timeout=0.5,
            )
            assert isinstance(storage, Storage)
            self._shared = FixedWindowRateLimiter(storage)

    async def hit(self, rate: RateLimitItem, key: str) -> None:
        try:
            await self._hit(self._shared, rate, key)
        except StorageError:
            # Losing Redis must neither close the books nor lift the limit.
            await self._hit(self._own, rate, key)

    @staticmethod
    async def _hit(counter: FixedWindowRateLimiter, rate: RateLimitItem, key: str) -> None:
        if not await counter.hit(rate, key):
            window = await counter.get_window_stats(rate, key)
            wait = max(1, math.ceil(window.reset_time - time.time()))
            raise RateLimited(
                "rate_limited",
                msg("The limit is {rate}. Try again in {wait} seconds.", rate=str(rate), wait=wait),
                retry_after_seconds=wait,
            )


@dataclass(frozen=True, slots=True)
class Runtime:
    db: Database
    public_url: str  # An origin: no path, no trailing slash.
    limiter: Limiter
    token_rate: RateLimitItem
    allowed_origins: tuple[str, ...] = ()
    client_documents: bool = True


def runtime_of(request: HTTPConnection) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime
