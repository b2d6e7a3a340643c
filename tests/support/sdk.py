"""The official MCP Python client, connected to the test server."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

MODES = ["legacy", "2026-07-28"]


@asynccontextmanager
async def sdk_client(user, mode="auto", **options):
    async with httpx2.AsyncClient(headers=user.headers, trust_env=False) as http:
        transport = streamable_http_client(f"{user.server.url}/mcp", http_client=http)
        async with Client(transport, mode=mode, **options) as client:
            yield client
