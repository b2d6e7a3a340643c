"""Trading an authorization code or a refresh token for new tokens.

An app's processes often share one refresh token, and each must end up with one that works. So a
used token may be presented again for a short while, and leads to the same successor every time.
The successor is derived from the token and a stored salt, since no secret is stored.
"""

import base64
import hmac
import secrets
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.access import Caller
from cluckwork.core.context import Context
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.database import Database
from cluckwork.db.schema.identity import tokens as tokens_table
from cluckwork.db.schema.oauth import oauth_grants
from cluckwork.identity import connections, tokens
from cluckwork.identity.authentication import Audience, secret_hash
from cluckwork.identity.farms import FARM_COLUMNS, farm_of

Kind = Literal["code", "refresh", "access"]

ACCESS_LIFETIME = timedelta(hours=1)
REFRESH_LIFETIME = timedelta(days=365)
REFRESH_GRACE = timedelta(minutes=5)
MAX_REUSES = 32
REPLAY_MEMORY = timedelta(days=30)

_HOLDER = f"""
    SELECT {FARM_COLUMNS}, g.id AS grant_id, g.scopes, g.audience, g.redirect_uri, g.code_challenge,
           g.connection_id, c.client_id, c.app_name, c.user_id, u.name AS user_name, u.role
    FROM (
        SELECT farm_id, id, connection_id, kind, scopes, audience, redirect_uri, code_challenge
        FROM oauth_grants WHERE secret_hash = :secret_hash
        UNION ALL
        SELECT farm_id, id, connection_id, kind, scopes, audiences[1], NULL, NULL
        FROM tokens WHERE secret_hash = :secret_hash
    ) g
    JOIN connections c ON c.farm_id = g.farm_id AND c.id = g.connection_id
    JOIN users u ON u.farm_id = c.farm_id AND u.id = c.user_id
    JOIN farms f ON f.id = g.farm_id
    WHERE g.kind = :kind
"""
# The user is locked before the connection, as when a new password ends both.
_LOCK_USER = "SELECT FROM users WHERE farm_id = :farm AND id = :id FOR SHARE"
_LOCK_LIVE = """
    SELECT true FROM connections c JOIN farms f ON f.id = c.farm_id
    WHERE c.farm_id = :farm AND c.id = :id
      AND c.revoked_at IS NULL
      AND f.connected_apps_enabled AND NOT f.suspended
    FOR NO KEY UPDATE OF c
"""
_UNEXPIRED = """
    SELECT used_at, successor_salt, reuses FROM oauth_grants g
    WHERE g.farm_id = :farm AND g.secret_hash = :secret_hash AND g.expires_at > :now
"""
_END_OTHER_LINES = """
    DELETE FROM oauth_grants
    WHERE farm_id = :farm AND connection_id = :id AND kind = 'refresh' AND used_at IS NULL
"""
_END_ACCESS = "DELETE FROM tokens WHERE farm_id = :farm AND user_id = :user AND connection_id = :id"


@dataclass(frozen=True, slots=True)
class Grant:
    """A secret that we gave to an app. Only `redeem` can tell whether it is still good."""

    id: UUID
    kind: Kind
    secret: str = field(repr=False)
    connection_id: UUID
    user_id: UUID
    client_id: str
    scopes: list[str]
    audience: Audience
    redirect_uri: str | None
    code_challenge: str | None


@dataclass(frozen=True, slots=True)
class Tokens:
    access: str
    refresh: str


async def find(db: Database, kind: Kind, secret: str) -> tuple[Context, Grant] | None:
    """The grant, and the context of the app that holds it."""
    row = await db.look_up(_HOLDER, kind=kind, secret_hash=secret_hash(secret))
    if row is None:
        return None
    grant = Grant(
        id=row["grant_id"],
        kind=kind,
        secret=secret,
        connection_id=row["connection_id"],
        user_id=row["user_id"],
        client_id=row["client_id"],
        scopes=row["scopes"],
        audience=row["audience"],
        redirect_uri=row["redirect_uri"],
        code_challenge=row["code_challenge"],
    )
    return _context(db, row), grant


@writes("grant.redeem")
async def redeem(tx: Tx, grant: Grant) -> Tokens | None:
    """None is a refusal. Raising one would roll back the revocation that a replay causes."""
    await tx.execute(_LOCK_USER, id=grant.user_id)
    live = await tx.value(_LOCK_LIVE, id=grant.connection_id)
    if not live or (stored := await _unexpired(tx, grant.secret)) is None:
        return None
    if stored["used_at"] is None:
        return await _with_access(tx, grant, await _rotate(tx, grant))
    if grant.kind == "code" or clock.now() - stored["used_at"] >= REFRESH_GRACE:
        # Two parties hold it, and we cannot tell which of them is the thief.
        await connections.revoke(tx, grant.connection_id, "revoked_after_replay")
        return None
    if stored["reuses"] >= MAX_REUSES or not (newest := await _newest(tx, grant.secret)):
        return None
    await tx.update(oauth_grants, grant.id, {"reuses": stored["reuses"] + 1})
    return await _with_access(tx, grant, newest)


@writes("grant.revoke")
async def revoke(tx: Tx, grant: Grant) -> None:
    """An app that hands back its refresh token is disconnected."""
    if grant.kind == "access":
        await tx.update(tokens_table, grant.id, {"revoked_at": clock.now()})
    else:
        await connections.revoke(tx, grant.connection_id, "disconnected")


async def forget_expired(db: Database) -> None:
    async with db.across_farms() as connection:
        await connection.execute("DELETE FROM oauth_grants WHERE expires_at < now()")
        # Otherwise a backup and one old token would together give the current one.
        await connection.execute(
            "UPDATE oauth_grants SET successor_salt = NULL "
            "WHERE successor_salt IS NOT NULL AND used_at < :before",
            before=clock.now() - REFRESH_GRACE,
        )
        await connection.execute(
            "DELETE FROM tokens WHERE kind <> 'personal' AND expires_at < now()"
        )


async def _unexpired(tx: Tx, secret: str) -> Row | None:
    return await tx.first(_UNEXPIRED, secret_hash=secret_hash(secret), now=clock.now())


async def _rotate(tx: Tx, grant: Grant) -> str:
    """Spend the grant for a refresh token, which becomes the connection's only unused one."""
    now, salt = clock.now(), secrets.token_bytes(32)
    spent = {
        "used_at": now,
        "expires_at": now + REPLAY_MEMORY,
        "successor_salt": salt if grant.kind == "refresh" else None,
    }
    await tx.update(oauth_grants, grant.id, spent)
    await tx.execute(_END_OTHER_LINES, id=grant.connection_id)
    if grant.kind == "code":
        await tx.execute(_END_ACCESS, user=grant.user_id, id=grant.connection_id)
    refresh = _successor(grant.secret, salt)
    row = {
        "id": clock.new_id(),
        "connection_id": grant.connection_id,
        "kind": "refresh",
        "secret_hash": secret_hash(refresh),
        "scopes": grant.scopes,
        "audience": grant.audience,
        "expires_at": now + REFRESH_LIFETIME,
    }
    await tx.insert(oauth_grants, [row])
    return refresh


async def _newest(tx: Tx, secret: str) -> str | None:
    """The unused token at the end of the line: another process may have refreshed twice."""
    for _ in range(MAX_REUSES):
        stored = await _unexpired(tx, secret)
        if stored and stored["used_at"] is None:
            return secret
        if not (stored and stored["successor_salt"]):
            break
        secret = _successor(secret, stored["successor_salt"])
    return None


def _successor(secret: str, salt: bytes) -> str:
    digest = hmac.digest(salt, secret.encode(), "sha256")
    return f"cwr_{base64.urlsafe_b64encode(digest).decode().rstrip('=')}"


async def _with_access(tx: Tx, grant: Grant, refresh: str) -> Tokens:
    access = await tokens.issue(
        tx,
        "access",
        grant.user_id,
        grant.scopes,
        [grant.audience],
        lifetime=ACCESS_LIFETIME,
        connection_id=grant.connection_id,
    )
    return Tokens(access.secret, refresh)


def _context(db: Database, row: Row) -> Context:
    caller = Caller(
        user_id=row["user_id"],
        name=row["user_name"],
        role=row["role"],
        scopes=frozenset(),
        via="app",
        connection_id=row["connection_id"],
        app_name=row["app_name"],
    )
    return Context(db, farm_of(row), caller)
