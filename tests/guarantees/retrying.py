"""Writes that are sent through several clients at once, and again until they are answered."""

import asyncio
import itertools

import httpx2

from tests.support.farm import Refused, _data
from tests.support.process import PATIENCE_SECONDS


class Retrying:
    def __init__(self):
        self.retries, self._keys = 0, itertools.count()

    async def by_rest(self, clients, path, **body):
        headers = {"Idempotency-Key": str(next(self._keys))}

        async def send(client):
            return _data(await client.request("POST", path, headers, json=body))

        return await self._agreed(clients, send)

    async def by_tool(self, clients, tool, **arguments):
        key = str(next(self._keys))
        return await self._agreed(
            clients, lambda client: client.write(tool, idempotency_key=key, **arguments)
        )

    async def _agreed(self, clients, send):
        replies = await asyncio.gather(*(self._answered(client, send) for client in clients))
        # Each dry run makes up ids of its own.
        assert len({reply.get("id") for reply in replies if not reply.get("dry_run")}) <= 1
        return replies[0]

    async def _answered(self, client, send):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                try:
                    return await send(client)
                except httpx2.TransportError:
                    pass
                except Refused as refused:
                    if refused.code != "unavailable":
                        raise
                self.retries += 1
                await asyncio.sleep(0.1)
