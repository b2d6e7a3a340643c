"""Trading an authorization code or a refresh token for new tokens."""

import secrets
from dataclasses import dataclass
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
# An app's processes often share one refresh token, and each must end up with one that works.
REFRESH_GRACE = timedelta(minutes=5)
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
_LOCK_LIVE = """
    SELECT g.used_at FROM oauth_grants g
    JOIN connections c ON c.farm_id = g.farm_id AND c.id = g.connection_id
    JOIN farms f ON f.id = g.farm_id
    WHERE g.farm_id = :farm AND g.id = :id AND g.expires_at > :now
      AND c.revoked_at IS NULL
      AND f.connected_apps_enabled AND NOT f.suspended
    FOR UPDATE OF g
"""


@dataclass(frozen=True, slots=True)
class Grant:
    """A secret that we gave to an app. Only `redeem` can tell whether it is still good."""

    id: UUID
    kind: Kind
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
    stored = list(Grant.__dataclass_fields__)[2:]
    return _context(db, row), Grant(row["grant_id"], kind, *(row[name] for name in stored))


@writes("grant.redeem")
async def redeem(tx: Tx, grant: Grant) -> Tokens | None:
    """None is a refusal. Raising one would roll back the revocation that a replay causes."""
    live = await tx.first(_LOCK_LIVE, id=grant.id, now=clock.now())
    if live is None:
        return None
    now = clock.now()
    if live["used_at"] is None:
        await tx.update(oauth_grants, grant.id, {"used_at": now, "expires_at": now + REPLAY_MEMORY})
    elif grant.kind == "code" or now - live["used_at"] >= REFRESH_GRACE:
        # Two parties hold it, and we cannot tell which of them is the thief.
        await connections.revoke(tx, grant.connection_id, "revoked_after_replay")
        return None
    return await _issue(tx, grant)


@writes("grant.revoke")
async def give_up(tx: Tx, grant: Grant) -> None:
    """An app that hands back its refresh token is disconnected."""
    if grant.kind == "access":
        await tx.update(tokens_table, grant.id, {"revoked_at": clock.now()})
    else:
        await connections.revoke(tx, grant.connection_id, "disconnected")


async def forget_expired(db: Database) -> None:
    async with db.across_farms() as connection:
        await connection.execute("DELETE FROM oauth_grants WHERE expires_at < now()")
        await connection.execute(
            "DELETE FROM tokens WHERE kind <> 'personal' AND expires_at < now()"
        )


async def _issue(tx: Tx, grant: Grant) -> Tokens:
    access = await tokens.issue(
        tx,
        "access",
        grant.user_id,
        grant.scopes,
        [grant.audience],
        lifetime=ACCESS_LIFETIME,
        connection_id=grant.connection_id,
    )
    refresh = f"cwr_{secrets.token_urlsafe(32)}"
    row = {
        "id": clock.new_id(),
        "connection_id": grant.connection_id,
        "kind": "refresh",
        "secret_hash": secret_hash(refresh),
        "scopes": grant.scopes,
        "audience": grant.audience,
        "expires_at": clock.now() + REFRESH_LIFETIME,
    }
    await tx.insert(oauth_grants, [row])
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
