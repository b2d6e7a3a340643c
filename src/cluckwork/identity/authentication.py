"""From a secret to a context. Nothing here is cached, so a change bites on the next call."""

import hashlib
from typing import Literal

from cluckwork.core.access import SCOPES, Caller, Via
from cluckwork.core.context import Context
from cluckwork.core.errors import Unauthenticated
from cluckwork.core.messages import msg
from cluckwork.db.connection import Row
from cluckwork.db.database import Database
from cluckwork.identity.farms import FARM_COLUMNS, farm_of

Audience = Literal["api", "mcp", "web", "second_factor", "reset"]
# A "step" is good for one step of signing in: giving a code, or choosing a new password.
TokenKind = Literal["personal", "access", "session", "step"]

_VIA: dict[TokenKind, Via] = {
    "personal": "personal_token",
    "access": "app",
    "session": "web",
    "step": "web",
}
_LIVE_TOKEN = f"""
    SELECT {FARM_COLUMNS}, t.id AS token_id, t.kind, t.scopes, t.connection_id, c.app_name,
           t.user_id, u.name AS user_name, u.role, u.flock_ids, u.must_change_password,
           u.language, u.totp_secret IS NOT NULL AS has_second_factor, f.second_factor_required
    FROM tokens t
    JOIN users u ON u.farm_id = t.farm_id AND u.id = t.user_id
    JOIN farms f ON f.id = t.farm_id
    LEFT JOIN connections c ON c.farm_id = t.farm_id AND c.id = t.connection_id
    WHERE t.secret_hash = :secret_hash AND :audience = ANY(t.audiences)
      AND t.revoked_at IS NULL AND (t.expires_at IS NULL OR t.expires_at > now())
      AND NOT u.disabled AND NOT f.suspended
      AND (t.connection_id IS NULL OR (c.revoked_at IS NULL AND f.connected_apps_enabled))
"""


def secret_hash(secret: str) -> bytes:
    # Our secrets are 256 random bits, so a fast hash is enough.
    return hashlib.sha256(secret.encode()).digest()


async def authenticate(db: Database, secret: str, audience: Audience) -> Context:
    return context_of(db, await live_token(db, secret, audience))


async def live_token(db: Database, secret: str, audience: Audience) -> Row:
    row = await db.look_up(_LIVE_TOKEN, secret_hash=secret_hash(secret), audience=audience)
    if row is None:
        raise Unauthenticated(
            "invalid_token",
            msg(
                "The token is unknown, expired, revoked or meant for another address. "
                "Connect again, or create a new token."
            ),
        )
    return row


def context_of(db: Database, row: Row) -> Context:
    caller = Caller(
        user_id=row["user_id"],
        name=row["user_name"],
        role=row["role"],
        # A browser session is the person, so it has any scope that an upgrade adds.
        scopes=frozenset(SCOPES if row["kind"] == "session" else row["scopes"]),
        via=_VIA[row["kind"]],
        flock_ids=(row["flock_ids"] or None) if row["role"] == "worker" else None,
        token_id=row["token_id"],
        connection_id=row["connection_id"],
        app_name=row["app_name"],
        must_change_password=row["must_change_password"],
    )
    return Context(db, farm_of(row), caller)
