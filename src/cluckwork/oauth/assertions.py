"""`private_key_jwt`: an app proves who it is with a JWT signed by a key that it publishes."""

import json
from datetime import timedelta
from typing import Any

from authlib.oauth2.rfc6749 import InvalidClientError
from authlib.oauth2.rfc7523 import JWTBearerClientAssertion
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from cluckwork.core import clock
from cluckwork.core.errors import RateLimited
from cluckwork.core.messages import msg
from cluckwork.db.bridge import await_
from cluckwork.db.database import Database
from cluckwork.identity.throttle import Throttle
from cluckwork.oauth.fetching import Fetcher
from cluckwork.oauth.models import App

SIGNING_ALGORITHMS = ["RS256", "PS256", "ES256"]
MAX_LIFETIME = timedelta(hours=1)
_ONCE = Throttle("assertion", msg("uses of one assertion"), 1, 2 * MAX_LIFETIME)


class PrivateKeyJwt(JWTBearerClientAssertion[App]):
    CLIENT_AUTH_METHOD = "private_key_jwt"
    ALGORITHMS = SIGNING_ALGORITHMS

    def __init__(self, db: Database, fetcher: Fetcher, audiences: list[str]) -> None:
        super().__init__()
        self._db, self._fetcher, self._audiences = db, fetcher, audiences

    def __call__(self, query_client: Any, request: Any) -> App | None:
        try:
            return super().__call__(query_client, request)
        except (JoseError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            # The app wrote both the JWT and the keys, and the JOSE library trusts their shape.
            raise InvalidClientError("The assertion or the app's keys are malformed.") from None

    def get_audiences(self) -> list[str]:
        return self._audiences

    def resolve_client_jwks(self, client: App) -> KeySet | None:
        described = client.client.description
        uri = described.jwks_uri
        text = await_(self._fetcher.get(uri)) if uri else described.jwks_json
        return KeySet.import_key_set(json.loads(text)) if text else None

    def validate_jti(self, claims: dict[str, Any], jti: str) -> bool:
        # We must remember an assertion for as long as it could be replayed.
        if not claims["exp"] <= (clock.now() + MAX_LIFETIME).timestamp() + self.leeway:
            raise InvalidClientError("The assertion must expire within an hour.")
        try:
            await_(_ONCE.count(self._db, json.dumps([claims["sub"], jti])))
        except RateLimited:
            return False
        return True
