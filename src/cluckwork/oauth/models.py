"""Our requests, clients and grants in the shapes that Authlib asks for."""

import hmac
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from authlib.oauth2.rfc6749 import (
    AuthorizationCodeMixin,
    ClientMixin,
    OAuth2Payload,
    OAuth2Request,
    TokenMixin,
)
from starlette.requests import Request

from cluckwork.core.context import Context
from cluckwork.http.runtime import runtime_of
from cluckwork.identity.authentication import secret_hash
from cluckwork.identity.clients import Client
from cluckwork.identity.grants import Grant
from cluckwork.oauth import callbacks


class _Payload(OAuth2Payload):
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._values: dict[str, list[str]] = {}
        for name, value in pairs:
            if value:  # An empty parameter counts as omitted (RFC 6749, 3.1).
                self._values.setdefault(name, []).append(value)

    @property
    def data(self) -> Mapping[str, str]:
        return {name: values[0] for name, values in self._values.items()}

    @property
    def datalist(self) -> Mapping[str, list[str]]:
        return self._values


class OAuthRequest(OAuth2Request["App", Any]):
    def __init__(self, request: Request, parameters: Iterable[tuple[str, str]]) -> None:
        # Behind a proxy the request's own URL is plain HTTP, which Authlib refuses.
        super().__init__(request.method, runtime_of(request).public_url, headers=request.headers)
        self.payload = _Payload(parameters)

    @property
    def form(self) -> Mapping[str, str]:
        return self.payload.data


@dataclass(frozen=True)
class App(ClientMixin):
    client: Client

    def get_client_id(self) -> str:
        return self.client.id

    def get_default_redirect_uri(self) -> str | None:
        first, *others = self.client.description.redirect_uris
        return None if others else first

    def check_redirect_uri(self, redirect_uri: str) -> bool:
        registered = self.client.description.redirect_uris
        return any(callbacks.matches(each, redirect_uri) for each in registered)

    def get_allowed_scope(self, scope: str | None) -> str:
        """Any app may ask for anything. What it gets is what the user ticks."""
        return scope or ""

    def check_client_secret(self, client_secret: str) -> bool:
        return hmac.compare_digest(self.client.secret_hash or b"", secret_hash(client_secret))

    def check_endpoint_auth_method(self, method: str, endpoint: str) -> bool:
        return method in self.client.description.auth_methods

    def check_response_type(self, response_type: str) -> bool:
        return True

    def check_grant_type(self, grant_type: str) -> bool:
        return True


@dataclass(frozen=True)
class Credential(AuthorizationCodeMixin, TokenMixin):
    """A code or a token that an app has presented."""

    ctx: Context
    grant: Grant

    def check_client(self, client: App) -> bool:
        return self.grant.client_id == client.client.id

    def get_redirect_uri(self) -> str | None:
        return self.grant.redirect_uri

    def get_scope(self) -> str:
        return " ".join(self.grant.scopes)
