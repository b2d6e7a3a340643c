"""Fetching a URL that an app chose, without letting it point us at our own network."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta

import httpx2

from cluckwork.core import clock
from cluckwork.core.errors import Invalid, Unavailable
from cluckwork.core.messages import Message, msg

MAX_BYTES = 32 * 1024
MAX_SECONDS = 5
MAX_CACHED = 256
MIN_CACHE_SECONDS, MAX_CACHE_SECONDS = 30, 600

_CONNECT_SECONDS = 2
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")

Resolver = Callable[[str], Awaitable[list[str]]]


class Withdrawn(Invalid):
    """The site says that there is no such document, as opposed to not answering us."""


async def system_resolver(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    if isinstance(parsed, ipaddress.IPv4Address):
        return parsed.is_global and not parsed.is_multicast
    # The other IPv6 ranges are local, or wrap an IPv4 address that may be.
    return parsed.is_global and parsed in _GLOBAL_UNICAST and not parsed.sixtofour


class Fetcher:
    def __init__(
        self, resolve: Resolver, new_transport: Callable[[], httpx2.AsyncBaseTransport]
    ) -> None:
        self._resolve = resolve
        self._new_transport = new_transport
        self._cache: dict[str, tuple[datetime, bytes]] = {}

    async def get(self, url: str) -> bytes:
        if (cached := self._cache.get(url)) and clock.now() < cached[0]:
            return cached[1]
        try:
            async with asyncio.timeout(MAX_SECONDS):
                body, keep_for = await self._download(httpx2.URL(url))
        except (httpx2.InvalidURL, ValueError):
            raise _refused(msg("It is not a valid URL.")) from None
        except (httpx2.HTTPError, OSError):
            raise _unreachable() from None
        self._cache[url] = (clock.now() + keep_for, body)
        if len(self._cache) > MAX_CACHED:
            del self._cache[next(iter(self._cache))]
        return body

    async def _download(self, url: httpx2.URL) -> tuple[bytes, timedelta]:
        if url.scheme != "https" or not url.host or url.userinfo or (url.port or 0) > 65535:
            raise _refused(msg("It must be an https URL with no user name."))
        addresses = list(filter(is_public, await self._resolve(url.raw_host.decode())))
        if not addresses:
            raise _refused(msg("It is not on the public internet."))
        for address in addresses:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return await self._download_from(address, url)
        raise _unreachable()

    async def _download_from(self, address: str, url: httpx2.URL) -> tuple[bytes, timedelta]:
        # Connect to the very address that was checked: a second look-up could give another.
        # The certificate must still be the name's.
        request = httpx2.Request(
            "GET",
            url.copy_with(host=address),
            headers={
                "Host": url.netloc.decode(),
                "Accept": "application/json",
                "Accept-Encoding": "identity",
                "User-Agent": "Cluckwork",
            },
            extensions={
                "sni_hostname": url.raw_host.decode(),
                "timeout": {"connect": _CONNECT_SECONDS},
            },
        )
        # A bare transport follows no redirect and uses no proxy.
        async with self._new_transport() as transport:
            response = await transport.handle_async_request(request)
            if response.status_code >= 500:
                raise _unreachable()
            if (status := response.status_code) != 200:
                reason = msg("It answered with HTTP {status}, not 200.", status=status)
                raise _refused(reason, Withdrawn if status in (404, 410) else Invalid)
            body = b""
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise _refused(msg("It holds more than {most} bytes.", most=f"{MAX_BYTES:,}"))
        return body, _cache_lifetime(response.headers.get("cache-control", "").lower())


def _cache_lifetime(cache_control: str) -> timedelta:
    max_age = re.search(r"max-age=([0-9]{1,9})", cache_control)
    seconds = int(max_age[1]) if max_age else MAX_CACHE_SECONDS
    if "no-store" in cache_control or "no-cache" in cache_control:
        seconds = 0
    return timedelta(seconds=min(max(seconds, MIN_CACHE_SECONDS), MAX_CACHE_SECONDS))


def _refused(reason: Message, kind: type[Invalid] = Invalid) -> Invalid:
    text = msg("The address where the app describes itself cannot be used. {reason}", reason=reason)
    return kind("invalid_client", text)


def _unreachable() -> Unavailable:
    return Unavailable(
        "temporarily_unavailable",
        msg("The address where the app describes itself does not answer. Try again shortly."),
        retry_after_seconds=5,
    )
