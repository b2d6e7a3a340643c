"""Authlib's grants, with its defaults tightened and its storage hooks filled in."""

from dataclasses import dataclass
from typing import Any, Protocol, cast

from authlib.oauth2.rfc6749 import AuthorizationCodeGrant, OAuth2Request, RefreshTokenGrant
from authlib.oauth2.rfc7009 import RevocationEndpoint
from authlib.oauth2.rfc7636 import CodeChallenge

from cluckwork.core.context import Context
from cluckwork.db.bridge import await_
from cluckwork.identity import connections, grants
from cluckwork.identity.authentication import Audience
from cluckwork.oauth.descriptions import DOCUMENT_METHODS, SECRET_METHODS
from cluckwork.oauth.models import App, Credential

# In the order tried. With "none" last, a bad assertion is refused instead of overlooked.
AUTH_METHODS = [*SECRET_METHODS, *DOCUMENT_METHODS]
GRANT_TYPES = ["authorization_code", "refresh_token"]


class _Server(Protocol):
    def credential(self, kind: grants.Kind, secret: str) -> Credential | None: ...

    def audience(self, request: OAuth2Request[App, Any], default: Audience) -> Audience: ...


@dataclass(frozen=True, slots=True)
class Consent:
    """What the user sent from the consent page."""

    ctx: Context
    scopes: list[str]
    password: str
    one_time_code: str


class S256Only(CodeChallenge):
    SUPPORTED_CODE_CHALLENGE_METHOD = ["S256"]  # noqa: RUF012

    def is_code_challenge_required(self, request: OAuth2Request[Any, Any]) -> bool:
        return True

    def get_authorization_code_challenge(self, authorization_code: Credential) -> str | None:
        return authorization_code.grant.code_challenge

    def get_authorization_code_challenge_method(self, authorization_code: Credential) -> str:
        return "S256"


class CodeFlow(AuthorizationCodeGrant[App, Any, Credential]):
    TOKEN_ENDPOINT_AUTH_METHODS = AUTH_METHODS

    def validate_authorization_request_payload(self, redirect_uri: str) -> None:
        super().validate_authorization_request_payload(redirect_uri)
        self.audience = cast(_Server, self.server).audience(self.request, "mcp")

    def save_authorization_code(self, code: str, request: OAuth2Request[App, Any]) -> None:
        consent: Consent = request.user
        approval = connections.Approval(
            client=request.client.client,
            scopes=consent.scopes,
            audience=self.audience,
            code=code,
            code_challenge=request.payload.data["code_challenge"],
            redirect_uri=request.payload.redirect_uri,
        )
        await_(connections.approve(consent.ctx, approval, consent.password, consent.one_time_code))

    def query_authorization_code(self, code: str, client: App) -> Credential | None:
        found = cast(_Server, self.server).credential("code", code)
        return found if found and found.check_client(client) else None

    def authenticate_user(self, authorization_code: Credential) -> Credential:
        return authorization_code

    def delete_authorization_code(self, authorization_code: Credential) -> None:
        """It was spent in the transaction that issued the tokens."""


class RefreshFlow(RefreshTokenGrant[App, Any, Credential]):
    TOKEN_ENDPOINT_AUTH_METHODS = AUTH_METHODS

    def authenticate_refresh_token(self, refresh_token: str) -> Credential | None:
        return cast(_Server, self.server).credential("refresh", refresh_token)

    def authenticate_user(self, refresh_token: Credential) -> Credential:
        return refresh_token

    def revoke_old_credential(self, refresh_token: Credential) -> None:
        """It was spent in the transaction that issued the tokens."""


class Revocation(RevocationEndpoint[App, Any, Credential]):
    CLIENT_AUTH_METHODS = AUTH_METHODS

    def query_token(self, token_string: str, token_type_hint: str) -> Credential | None:
        kind: grants.Kind = "access" if token_type_hint == "access_token" else "refresh"
        return cast(_Server, self.server).credential(kind, token_string)

    def revoke_token(self, token: Credential, request: OAuth2Request[App, Any]) -> None:
        await_(grants.revoke(token.ctx, token.grant))
