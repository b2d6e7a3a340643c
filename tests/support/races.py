"""Calls made at once, and how they ended."""

import asyncio
from collections import Counter

from tests.support.farm import Refused


async def outcome(call):
    try:
        await call
    except Refused as refused:
        return refused.code
    return "done"


async def race(*calls):
    return Counter(await asyncio.gather(*map(outcome, calls)))
