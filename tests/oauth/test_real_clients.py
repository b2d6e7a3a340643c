"""The official SDK clients, from a bare URL through consent in Chromium to a disconnect."""

import asyncio
import json
import socket
import subprocess
from asyncio.subprocess import PIPE

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from tests.oauth.app_site import app_site, approve, disconnect
from tests.support.programs import fetched
from tests.support.server import serving

SELL = "Record customers, orders"
CADDYFILE = """
{
    admin off
    auto_https off
}
%(public_url)s {
    bind fd/%(listener)d {
        protocols h1 h2
    }
    tls %(pem)s %(pem)s
    reverse_proxy %(server_url)s
}
"""


class Storage:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


class AskedForConsentAgain(Exception):
    pass


@pytest.fixture
def callback():
    with app_site() as site:
        yield f"{site.url}/callback"


@pytest.fixture
async def behind_caddy(database_url, tls, tmp_path, monkeypatch):
    """The public URL of a server that a real proxy gives HTTPS."""
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", str(tls.pem))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        public_url = f"https://localhost:{listener.getsockname()[1]}"
        async with serving(database_url, public_url=public_url) as server:
            values = {"public_url": public_url, "server_url": server.url, "pem": tls.pem}
            (tmp_path / "Caddyfile").write_text(
                CADDYFILE % (values | {"listener": listener.fileno()})
            )
            with subprocess.Popen(
                [fetched("caddy", "2.11") / "caddy", "run"],
                cwd=tmp_path,
                env={"HOME": tmp_path},
                pass_fds=[listener.fileno()],
            ) as caddy:
                yield public_url
                caddy.kill()


async def expire_access_tokens(farm):
    await farm.server.db.look_up(
        "UPDATE tokens SET expires_at = now() WHERE farm_id = :id AND kind = 'access'",
        id=farm.ctx.farm.id,
    )


@pytest.mark.parametrize(
    ("known_by", "query"),
    [("registration", ""), ("document", ""), ("registration", "?toolsets=sales,costs")],
)
async def test_the_python_sdk(farm, page, callback, internet, known_by, query):
    url, storage, returns = f"{farm.server.url}/mcp{query}", Storage(), []
    metadata = {"client_name": "Python Assistant", "redirect_uris": [callback]}
    document = f"https://assistant.example/{farm.code}"
    internet.publish(f"/{farm.code}", metadata | {"client_id": document})

    async def open_browser(consent):
        if returns:
            raise AskedForConsentAgain
        returns.append(await approve(page, consent, farm.owner.email, tick=[SELL]))

    async def come_back():
        return AuthorizationCodeResult(**returns[0])

    auth = OAuthClientProvider(
        url,
        OAuthClientMetadata(**metadata),
        storage,
        open_browser,
        come_back,
        client_metadata_url=document if known_by == "document" else None,
    )

    async def get_farm():
        async with (
            httpx2.AsyncClient(auth=auth, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            return (await client.call_tool("cluckwork_get_farm")).structured_content

    assert (await get_farm())["scopes"] == ["farm:read", "sales:write"]
    assert (storage.client.client_id == document) == (known_by == "document")
    first = storage.tokens.refresh_token
    await expire_access_tokens(farm)
    assert (await get_farm())["scopes"] == ["farm:read", "sales:write"]
    assert storage.tokens.refresh_token != first
    await disconnect(page)
    with pytest.RaisesGroup(AskedForConsentAgain, flatten_subgroups=True, allow_unwrapped=True):
        await get_farm()


async def test_the_typescript_sdk_over_https(farm, new_page, callback, node_clients, behind_caddy):
    page = await new_page(base_url=behind_caddy, ignore_https_errors=True)
    command = ["node", node_clients / "assistant.mjs", f"{behind_caddy}/mcp", callback]
    assistant = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)

    async def get_farm(**step):
        assistant.stdin.write(json.dumps(step).encode() + b"\n")
        return json.loads(await asyncio.wait_for(assistant.stdout.readline(), 60))

    try:
        consent = (await get_farm())["consent"]
        first = await get_farm(returned=await approve(page, consent, farm.owner.email, tick=[SELL]))
        await expire_access_tokens(farm)
        second = await get_farm()
        assert first["farm"]["scopes"] == second["farm"]["scopes"] == ["farm:read", "sales:write"]
        assert first["refresh_token"] != second["refresh_token"]
        await disconnect(page)
        assert "consent" in await get_farm()
    finally:
        assistant.stdin.close()
        await assistant.communicate()
