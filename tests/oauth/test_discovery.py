import re

import pytest
from authlib.oauth2.rfc8414 import AuthorizationServerMetadata

from tests.support.server import serving

RESOURCE = "/.well-known/oauth-protected-resource"
SERVER = "/.well-known/oauth-authorization-server"


async def test_the_challenge_and_both_well_known_paths_name_the_full_mcp_url(server):
    challenge = (await server.http.post("/mcp", json={})).headers["www-authenticate"]
    assert 'scope="farm:read"' in challenge
    named = re.search(r'resource_metadata="([^"]+)"', challenge)[1]
    for url in [named, RESOURCE, f"{RESOURCE}/mcp", f"{RESOURCE}/mcp/"]:
        document = (await server.http.get(url)).json()
        assert document["resource"] == f"{server.url}/mcp"
        assert document["authorization_servers"] == [server.url]


async def test_behind_a_proxy_the_metadata_names_the_public_url(database_url):
    async with serving(database_url, public_url="https://farm.example") as server:
        reply = await server.http.get(SERVER, headers={"X-Forwarded-Host": "evil.example"})
    metadata = AuthorizationServerMetadata(reply.json())
    metadata.validate()
    assert metadata["issuer"] == "https://farm.example"
    assert metadata["token_endpoint"] == "https://farm.example/oauth/token"
    assert metadata["code_challenge_methods_supported"] == ["S256"]
    assert metadata["client_id_metadata_document_supported"]
    assert metadata["authorization_response_iss_parameter_supported"]


@pytest.mark.parametrize(
    "path", [RESOURCE, SERVER, "/oauth/register", "/oauth/token", "/oauth/revoke"]
)
async def test_any_site_may_call_the_protocol_endpoints_but_never_with_cookies(server, path):
    preflight = {"Origin": "https://assistant.example", "Access-Control-Request-Method": "POST"}
    reply = await server.http.options(path, headers=preflight)
    assert reply.is_success and reply.headers["access-control-allow-origin"] == "*"
    assert "access-control-allow-credentials" not in reply.headers


async def test_the_pages_are_closed_to_other_sites(app):
    app.visitor.headers["Origin"] = "https://assistant.example"
    assert "access-control-allow-origin" not in (await app.ask()).headers
