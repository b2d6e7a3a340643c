"""The apps that have introduced themselves. Being known gives an app no access."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from cluckwork.core import clock
from cluckwork.core.messages import msg
from cluckwork.db.database import Database
from cluckwork.identity.authentication import secret_hash
from cluckwork.identity.throttle import Throttle, network_of

UNAPPROVED_LIFETIME = timedelta(days=1)
CLIENT_ID = re.compile(r"[!-~]{1,500}")
BY_ADDRESS = Throttle("registration", msg("registrations"), 60, timedelta(hours=1))
IN_ALL = Throttle("all registrations", msg("registrations"), 1000, timedelta(hours=1))

_FIND = """
    SELECT description, secret_hash FROM oauth_clients
    WHERE id = :id AND (expires_at IS NULL OR expires_at > :now)
"""
_STORE = """
    INSERT INTO oauth_clients (id, description, secret_hash, expires_at)
    VALUES (:id, :description, :secret_hash, :expires_at)
    ON CONFLICT (id) DO UPDATE SET description = :description,
        expires_at = CASE WHEN oauth_clients.expires_at IS NOT NULL THEN excluded.expires_at END
"""


@dataclass(frozen=True, slots=True)
class Description:
    """What an app says of itself. Nobody has checked its name."""

    name: str
    redirect_uris: list[str]
    auth_methods: list[str]
    jwks_json: str | None = None
    jwks_uri: str | None = None


@dataclass(frozen=True, slots=True)
class Client:
    id: str
    description: Description
    secret_hash: bytes | None = None


async def register(db: Database, description: Description, address: str) -> tuple[str, str | None]:
    """A new client's id, and its secret unless it is a public client."""
    await BY_ADDRESS.count(db, network_of(address))
    await IN_ALL.count(db, "")
    secret = None if "none" in description.auth_methods else secrets.token_urlsafe(32)
    client = Client(secrets.token_hex(16), description, secret_hash(secret) if secret else None)
    await _store(db, client, clock.now() + UNAPPROVED_LIFETIME)
    return client.id, secret


async def find(db: Database, client_id: str) -> Client | None:
    if CLIENT_ID.fullmatch(client_id) and (
        row := await db.look_up(_FIND, id=client_id, now=clock.now())
    ):
        return Client(client_id, Description(**row["description"]), row["secret_hash"])
    return None


async def remember(db: Database, client: Client) -> None:
    """Store what a client's document now says. That does not make it an approved client."""
    await _store(db, client, clock.now() + UNAPPROVED_LIFETIME)


async def keep(db: Database, client: Client) -> None:
    """Store an approved client for good."""
    await _store(db, client, None)


async def forget_unapproved(db: Database) -> None:
    async with db.across_farms() as connection:
        await connection.execute(
            "DELETE FROM oauth_clients WHERE expires_at < :now", now=clock.now()
        )


async def _store(db: Database, client: Client, expires_at: datetime | None) -> None:
    async with db.across_farms() as connection:
        await connection.execute(
            _STORE,
            id=client.id,
            description=client.description,
            secret_hash=client.secret_hash,
            expires_at=expires_at,
        )
