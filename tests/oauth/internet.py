"""A made-up internet for the fetcher. Neither its resolver nor its transport opens a connection."""

import json
import socket

import httpx2

from cluckwork.oauth.fetching import Fetcher

PUBLIC_ADDRESS = "93.184.216.34"


class Internet:
    def __init__(self):
        self.addresses = {"assistant.example": [PUBLIC_ADDRESS]}
        self.handlers = {}
        self.requests = []
        self.fetcher = Fetcher(self.resolve, lambda: httpx2.MockTransport(self._answer))

    def publish(self, path, content, status=200, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()

        async def answer(_):
            return httpx2.Response(status, headers=headers, stream=httpx2.ByteStream(body))

        self.handlers[path] = answer
        return f"https://assistant.example{path}"

    async def resolve(self, host):
        if host not in self.addresses:
            raise socket.gaierror
        return self.addresses[host]

    async def _answer(self, request):
        self.requests.append(request)
        return await self.handlers[request.url.path](request)
