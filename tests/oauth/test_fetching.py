import asyncio

import httpx2
import pytest

from cluckwork.core.errors import Invalid, Unavailable
from cluckwork.oauth import fetching
from tests.oauth.app_site import app_site
from tests.oauth.internet import PUBLIC_ADDRESS


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1"),
        *("169.254.0.9", "224.0.0.1", "255.255.255.255"),
        *("::1", "::", "fe80::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1"),
        *("::ffff:10.1.2.3", "::10.1.2.3", "64:ff9b::10.1.2.3", "2002:a01:203::1", "2001::1"),
    ],
)
async def test_a_name_that_resolves_to_a_private_address_is_never_contacted(internet, address):
    internet.addresses["assistant.example"] = [address]
    with pytest.raises(Invalid, match="public internet"):
        await internet.fetcher.get(internet.publish("/app", {}))
    assert internet.requests == []


async def test_the_connection_goes_to_the_checked_address_under_the_original_name(internet):
    internet.addresses["assistant.example"] = ["10.1.2.3", PUBLIC_ADDRESS]
    assert await internet.fetcher.get(internet.publish("/app", b"{}")) == b"{}"
    (request,) = internet.requests
    assert request.url == f"https://{PUBLIC_ADDRESS}/app"
    assert request.headers["host"] == request.extensions["sni_hostname"] == "assistant.example"


async def test_an_address_that_does_not_answer_gives_way_to_the_next(internet):
    internet.addresses["assistant.example"] = ["2606:2800:220:1::1", PUBLIC_ADDRESS]

    async def only_ipv4(request):
        if request.url.host != PUBLIC_ADDRESS:
            raise httpx2.ConnectError("no route")
        return httpx2.Response(200, stream=httpx2.ByteStream(b"{}"))

    internet.handlers["/app"] = only_ipv4
    assert await internet.fetcher.get("https://assistant.example/app") == b"{}"


@pytest.mark.parametrize(
    "url",
    [
        "http://assistant.example/app",
        "https://user:secret@assistant.example/app",
        "https://assistant.example:99999/app",
        "https://[::broken]/app",
        "https:///app",
    ],
)
async def test_only_plain_https_urls_are_fetched(internet, url):
    internet.publish("/app", {})
    with pytest.raises(Invalid):
        await internet.fetcher.get(url)
    assert internet.requests == []


async def test_a_redirect_is_not_followed(internet):
    moved = internet.publish("/old", b"", 302, {"Location": internet.publish("/new", {})})
    with pytest.raises(Invalid, match="HTTP 302"):
        await internet.fetcher.get(moved)
    assert len(internet.requests) == 1


async def test_reading_stops_at_the_size_limit(internet):
    sent = []

    async def chunks():
        for number in range(1000):
            sent.append(number)
            yield b" " * 1024

    async def flood(_):
        return httpx2.Response(200, content=chunks())

    internet.handlers["/app"] = flood
    with pytest.raises(Invalid, match="32,768 bytes"):
        await internet.fetcher.get("https://assistant.example/app")
    assert len(sent) == 33


async def test_a_site_that_never_answers_is_given_up(internet, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_SECONDS", 0.01)
    internet.handlers["/app"] = lambda _: asyncio.Event().wait()
    with pytest.raises(Unavailable):
        await asyncio.wait_for(internet.fetcher.get("https://assistant.example/app"), 5)


@pytest.mark.parametrize(
    ("cache_control", "seconds"),
    [("", 600), ("public, max-age=120", 120), ("max-age=999999", 600), ("no-store", 30)],
)
async def test_a_reply_is_cached_as_it_asks_within_bounds(internet, wait, cache_control, seconds):
    url = internet.publish("/app", {}, headers={"Cache-Control": cache_control})
    for pause, fetches in [(0, 1), (seconds - 1, 1), (1, 2)]:
        wait(seconds=pause)
        await internet.fetcher.get(url)
        assert len(internet.requests) == fetches


async def test_the_cache_is_bounded_and_keeps_no_failure(internet):
    with pytest.raises(Unavailable):
        await internet.fetcher.get(internet.publish("/app", b"", 503))
    url = internet.publish("/app", {})
    for number in [*range(fetching.MAX_CACHED + 1), 0]:
        await internet.fetcher.get(f"{url}?{number}")
    assert len(internet.requests) == fetching.MAX_CACHED + 3


async def test_over_real_tls_the_certificate_must_be_the_names(internet, tls):
    class ToOurMock(httpx2.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            request.url = httpx2.URL(site.url)  # Whatever address the fetcher chose.
            return await super().handle_async_request(request)

    internet.addresses["impostor.example"] = [PUBLIC_ADDRESS]
    fetcher = fetching.Fetcher(internet.resolve, lambda: ToOurMock(verify=tls.client))
    with app_site(tls=tls.server) as site:
        assert b"Back in the app" in await fetcher.get("https://assistant.example/app")
        with pytest.raises(Unavailable):
            await fetcher.get("https://impostor.example/app")
    assert site.visits.qsize() == 1
