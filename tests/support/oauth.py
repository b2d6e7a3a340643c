"""An app that goes through OAuth by plain HTTP, with a signed-in visitor as its user."""

import base64
import hashlib
import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.browser import Visitor
from tests.support.farm import PASSWORD

CALLBACK = "https://assistant.example/callback"


@dataclass
class App:
    """A parameter given as None is left out."""

    visitor: Visitor
    client_id: str
    secret: str | None = None
    verifier: str = field(default_factory=lambda: secrets.token_urlsafe(32))

    @classmethod
    async def register(cls, visitor, **metadata):
        response = await register(visitor, **metadata)
        assert response.status_code == 201, response.text
        return cls(visitor, response.json()["client_id"], response.json().get("client_secret"))

    def url(self, **parameters):
        digest = hashlib.sha256(self.verifier.encode()).digest()
        defaults = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": CALLBACK,
            "state": "a b&c",
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        return f"/oauth/authorize?{urlencode(_given(defaults | parameters), doseq=True)}"

    async def ask(self, **parameters):
        return await self.visitor.get(self.url(**parameters))

    async def answer(self, tick=("farm:read",), password=PASSWORD, decision="approve", **asked):
        return await self.visitor.submit(
            self.url(**asked), scope=list(tick), password=password, decision=decision
        )

    async def code(self, **options):
        return returned(await self.answer(**options))["code"]

    async def post(self, path, auth=None, **form):
        form = _given({"client_id": self.client_id} | form)
        return await self.visitor.post(path, data=form, auth=auth)

    async def exchange(self, code, **form):
        form = {"redirect_uri": CALLBACK, "code_verifier": self.verifier} | form
        return await self.post("/oauth/token", grant_type="authorization_code", code=code, **form)

    async def connect(self, **options):
        return granted(await self.exchange(await self.code(**options)))

    async def refresh(self, tokens, **form):
        return await self.post(
            "/oauth/token",
            grant_type="refresh_token",
            refresh_token=tokens["refresh_token"],
            **form,
        )

    async def call(self, tokens, tool="get_farm", **arguments):
        params = {"name": f"cluckwork_{tool}", "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = bearer(tokens) | {"MCP-Protocol-Version": "2025-11-25"}
        return await self.visitor.post("/mcp", json=message, headers=headers)

    async def works(self, tokens):
        return {200: True, 401: False}[(await self.call(tokens)).status_code]


async def register(http, **metadata):
    defaults = {
        "client_name": "Barn Assistant",
        "redirect_uris": [CALLBACK],
        "token_endpoint_auth_method": "none",
    }
    return await http.post("/oauth/register", json=_given(defaults | metadata))


def returned(response):
    """The parameters with which the browser is sent back to the app."""
    assert response.status_code == 303, response.text
    return dict(parse_qsl(urlsplit(response.headers["location"]).query))


def granted(response):
    assert response.status_code == 200, response.text
    return response.json()


def error_of(response):
    return response.status_code, response.json().get("error")


def bearer(tokens):
    return {"Authorization": f"Bearer {tokens['access_token']}"}


async def disconnect_paths(visitor):
    return re.findall(r"/settings/apps/\S+/disconnect", (await visitor.get("/settings/apps")).text)


def _given(values):
    return {name: value for name, value in values.items() if value is not None}
