"""Apps whose client id is the URL of a document that describes them."""

import base64
import secrets
import time

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey, OctKey, RSAKey

from tests.oauth.internet import Internet
from tests.support.oauth import CALLBACK, App, error_of, granted
from tests.support.server import serving

KEY = RSAKey.generate_key(2048, {"kid": "one"})
KEYS = {"keys": [KEY.as_dict(private=False)]}
SIGNS_OR_NOT = {
    "token_endpoint_auth_method": "private_key_jwt",
    "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
}


@pytest.fixture
def publish(internet, owner, farm):
    def app_with(**fields):
        url = f"https://assistant.example/{farm.code}.json"
        document = {"client_id": url, "client_name": "Barn Assistant", "redirect_uris": [CALLBACK]}
        return App(owner, internet.publish(f"/{farm.code}.json", document | fields))

    return app_with


@pytest.fixture
def signer(publish, internet):
    jwks_uri = internet.publish("/keys", KEYS)
    return publish(token_endpoint_auth_method="private_key_jwt", jwks_uri=jwks_uri)


def assertion(app, key=KEY, alg="RS256", **claims):
    claims = {
        "iss": app.client_id,
        "sub": app.client_id,
        "aud": str(app.visitor.base_url.join("/oauth/token")),
        "exp": int(time.time()) + 60,
        "jti": secrets.token_hex(8),
    } | claims
    return presented(jwt.encode({"alg": alg, "kid": "one"}, claims, key))


def presented(token):
    kind = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
    return {"client_assertion_type": kind, "client_assertion": token}


async def test_a_document_takes_the_place_of_registration(publish, internet):
    app = publish()
    assert "name comes from <strong>assistant.example" in (await app.ask()).text
    assert await app.works(granted(await app.refresh(await app.connect())))
    assert len(internet.requests) == 1
    assert (await app.ask(redirect_uri="https://evil.example/callback")).status_code == 422


async def test_a_document_that_prefers_signing_and_lists_none_may_use_either(publish, internet):
    app = publish(**SIGNS_OR_NOT, jwks_uri=internet.publish("/keys", KEYS))
    assert await app.works(await app.connect())
    tokens = granted(await app.exchange(await app.code(), **assertion(app)))
    assert await app.works(granted(await app.refresh(tokens, client_id=None, **assertion(app))))
    forged = assertion(app, RSAKey.generate_key(2048))
    assert error_of(await app.refresh(tokens, **forged)) == (400, "invalid_client")


async def test_keys_may_be_in_the_document_and_the_audience_may_be_the_issuer(server, publish):
    key = ECKey.generate_key("P-256", {"kid": "one"})
    app = publish(**SIGNS_OR_NOT, jwks={"keys": [key.as_dict(private=False)]})
    assert granted(
        await app.exchange(await app.code(), **assertion(app, key, "ES256", aud=server.url))
    )


async def test_a_document_that_only_signs_must_sign(signer):
    assert error_of(await signer.exchange(await signer.code())) == (401, "invalid_client")


async def test_a_faulty_assertion_is_refused(signer):
    tokens = granted(await signer.exchange(await signer.code(), **assertion(signer)))
    claims = assertion(signer)["client_assertion"].split(".")[1]
    headers = [b'{"alg":"none"}', b'{"alg":["\\""]}', b'{"alg":"RS256","kid":"\\n"}', b"{}", b"[]"]
    for faulty in [
        assertion(signer, aud="https://other.example/token"),
        assertion(signer, iss="https://other.example/app"),
        assertion(signer, exp=int(time.time()) - 120),
        assertion(signer, exp=int(time.time()) + 7200),
        assertion(signer, exp="soon"),
        assertion(signer, OctKey.import_key(KEYS["keys"][0]["n"]), "HS256"),
        presented("not a jwt"),
        *(
            presented(f"{base64.urlsafe_b64encode(h).decode().rstrip('=')}.{claims}.")
            for h in headers
        ),
    ]:
        assert error_of(await signer.refresh(tokens, **faulty)) == (400, "invalid_client")


async def test_an_assertion_works_once(signer):
    proof = assertion(signer)
    tokens = granted(await signer.exchange(await signer.code(), **proof))
    assert error_of(await signer.refresh(tokens, **proof)) == (400, "invalid_client")


@pytest.mark.parametrize("keys", [b"not json", [], {"keys": [{"kty": "RSA"}]}, {"keys": [7]}])
async def test_broken_keys_are_the_apps_fault(signer, internet, keys):
    internet.publish("/keys", keys)
    reply = await signer.exchange(await signer.code(), **assertion(signer))
    assert error_of(reply) == (400, "invalid_client")


async def test_keys_on_a_private_address_are_not_fetched(publish, internet):
    internet.addresses["inside.example"] = ["10.1.2.3"]
    internet.publish("/keys", KEYS)
    app = publish(**SIGNS_OR_NOT, jwks_uri="https://inside.example/keys")
    reply = await app.exchange(await app.code(), **assertion(app))
    assert error_of(reply) == (400, "invalid_client") and len(internet.requests) == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"client_id": "https://assistant.example/another.json"},
        {"client_secret": "in plain sight"},
        {"token_endpoint_auth_method": "client_secret_basic"},
        {"redirect_uris": [CALLBACK, "javascript:alert(1)"]},
    ],
)
async def test_a_faulty_document_stops_at_a_page(publish, fault):
    assert (await publish(**fault).ask()).status_code == 422


@pytest.mark.parametrize("rest", ["", "/", "/a/../app", "/%2e/app", "/app#part", "/app\x00"])
async def test_a_client_id_needs_a_plain_path(owner, internet, rest):
    assert (await App(owner, f"https://assistant.example{rest}").ask()).status_code == 422
    assert internet.requests == []


async def test_a_stranger_cannot_make_the_server_fetch(publish, visit, internet):
    app = App(await visit(), publish().client_id)
    await app.ask()
    assert error_of(await app.exchange("a guess")) == (401, "invalid_client")
    assert internet.requests == []


@pytest.mark.parametrize(
    ("status", "first", "later"), [(403, 422, 200), (503, 503, 200), (404, 422, 422)]
)
async def test_consent_uses_the_last_good_copy_unless_the_document_is_withdrawn(
    publish, internet, farm, wait, status, first, later
):
    app = publish()
    internet.publish(f"/{farm.code}.json", {}, status)
    assert (await app.ask()).status_code == first
    await publish().connect()
    internet.publish(f"/{farm.code}.json", {}, status)
    wait(days=2)
    assert (await app.ask()).status_code == later


async def test_with_documents_off_new_apps_register_and_connected_ones_go_on(
    publish, internet, farm, visit, database_url
):
    app = publish()
    tokens = await app.connect()
    async with serving(database_url, client_documents=False) as server:
        server.app.state.fetcher = (unreached := Internet()).fetcher
        app.visitor = await visit(farm.owner, server)
        metadata = await server.http.get("/.well-known/oauth-authorization-server")
        assert metadata.json()["client_id_metadata_document_supported"] is False
        assert "add it again" in (await app.ask()).text
        assert granted(await app.refresh(tokens))
        assert await (await App.register(app.visitor)).connect()
    assert unreached.requests == []


async def test_a_connection_follows_its_document_and_outlasts_an_outage(publish, internet, wait):
    app = publish()
    tokens = await app.connect()
    addresses, internet.addresses = internet.addresses, {}
    wait(hours=1)
    tokens = granted(await app.refresh(tokens))
    publish(token_endpoint_auth_method="private_key_jwt")
    for internet.addresses in [addresses, {}]:
        wait(hours=1)
        assert error_of(await app.refresh(tokens)) == (401, "invalid_client")
