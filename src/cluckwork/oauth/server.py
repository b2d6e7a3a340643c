"""Authlib's authorization server. It is synchronous, so call it under `run_sync`."""

from collections.abc import Awaitable, Callable
from typing import Any

from authlib.oauth2.rfc6749 import (
    AuthorizationServer,
    InvalidClientError,
    InvalidGrantError,
    OAuth2Request,
)
from authlib.oauth2.rfc9207 import IssuerParameter
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from cluckwork.db.bridge import await_
from cluckwork.http.runtime import Runtime, runtime_of
from cluckwork.identity import grants
from cluckwork.identity.authentication import Audience
from cluckwork.identity.clients import Client
from cluckwork.oauth.assertions import PrivateKeyJwt
from cluckwork.oauth.fetching import Fetcher
from cluckwork.oauth.flows import CodeFlow, RefreshFlow, Revocation, S256Only
from cluckwork.oauth.models import App, Credential, OAuthRequest
from cluckwork.oauth.resources import InvalidTargetError, audience_of

AUTHORIZE_PATH = "/oauth/authorize"
TOKEN_PATH = "/oauth/token"
REVOKE_PATH = "/oauth/revoke"
REGISTER_PATH = "/oauth/register"

FindClient = Callable[[Runtime, Fetcher, str], Awaitable[Client | None]]


class _Issuer(IssuerParameter):
    def __init__(self, issuer: str) -> None:
        self._issuer = issuer

    def get_issuer(self) -> str:
        return self._issuer


class Server(AuthorizationServer[App, Any, Response]):
    """Serves one request."""

    def __init__(self, request: Request, find_client: FindClient) -> None:
        super().__init__()
        self._runtime = runtime = runtime_of(request)
        self._db, self._issuer = runtime.db, runtime.public_url
        self._fetcher: Fetcher = request.app.state.fetcher
        self._find_client = find_client
        our_names = [self._issuer + path for path in ("", TOKEN_PATH, REVOKE_PATH)]
        self.register_client_auth_method(
            "private_key_jwt", PrivateKeyJwt(self._db, self._fetcher, our_names)
        )
        self.register_grant(CodeFlow, [S256Only()])
        self.register_grant(RefreshFlow)
        self.register_endpoint(Revocation)
        self.register_extension(_Issuer(self._issuer))
        self.register_token_generator("default", self._redeem)

    def query_client(self, client_id: str) -> App:
        client = await_(self._find_client(self._runtime, self._fetcher, client_id))
        if client is None:
            # Some apps register again only after a 401, where Authlib would answer 400.
            raise InvalidClientError("This app is not registered here.", status_code=401)
        return App(client)

    def credential(self, kind: grants.Kind, secret: str) -> Credential | None:
        found = await_(grants.find(self._db, kind, secret))
        return Credential(*found) if found else None

    def audience(self, request: OAuth2Request[App, Any], default: Audience) -> Audience:
        return audience_of(self._issuer, request.payload.datalist.get("resource", []), default)

    def _redeem(self, *, user: Credential, request: OAuthRequest, **_: Any) -> dict[str, Any]:
        granted = user.grant.audience
        if self.audience(request, granted) != granted:
            raise InvalidTargetError()
        tokens = await_(grants.redeem(user.ctx, user.grant))
        if tokens is None:
            raise InvalidGrantError("It has expired, been used or been revoked. Connect again.")
        return {
            "token_type": "Bearer",
            "access_token": tokens.access,
            "expires_in": int(grants.ACCESS_LIFETIME.total_seconds()),
            "refresh_token": tokens.refresh,
            "scope": user.get_scope(),
        }

    def save_token(self, token: dict[str, Any], request: OAuth2Request[App, Any]) -> None:
        """Redeeming stored it."""

    def send_signal(self, name: str, *args: Any, **kwargs: Any) -> None:
        """Nothing listens."""

    def create_oauth2_request(self, request: OAuthRequest) -> OAuthRequest:
        return request

    def handle_response(
        self, status: int | None, body: dict[str, Any] | str | None, headers: list[tuple[str, str]]
    ) -> Response:
        kind = JSONResponse if isinstance(body, dict) else Response
        return kind(body, status or 200, dict(headers))
