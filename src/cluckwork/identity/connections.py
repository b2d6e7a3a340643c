"""Connected apps: approving, listing and disconnecting them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.access import FARM_MANAGE, FARM_READ, OWNER_ONLY, SCOPES, Caller, Scope
from cluckwork.core.context import Context
from cluckwork.core.errors import Forbidden, Invalid, NotFound
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.identity import connections
from cluckwork.db.schema.oauth import oauth_grants
from cluckwork.identity import clients, farms, sessions
from cluckwork.identity.authentication import Audience, secret_hash

CODE_LIFETIME = timedelta(minutes=5)

_REVOKE = """
    UPDATE connections SET revoked_at = now()
    WHERE farm_id = :farm AND id = :id AND revoked_at IS NULL
      AND (:anyones OR user_id = :user)
    RETURNING app_name, user_id
"""
_LISTING = Listing(
    "connections",
    """
    SELECT c.id, c.app_name, c.user_id, u.name, c.scopes, c.created_at, newest.created_at AS renewed
    FROM connections c
    JOIN users u ON u.farm_id = c.farm_id AND u.id = c.user_id
    JOIN LATERAL (
        SELECT created_at, expires_at FROM oauth_grants g
        WHERE g.farm_id = c.farm_id AND g.connection_id = c.id ORDER BY g.id DESC LIMIT 1
    ) newest ON newest.expires_at > now()
    WHERE c.farm_id = :farm AND c.revoked_at IS NULL
    """,
    order={"c.id": UUID},
    filters={"user": "c.user_id = :user"},
    descending=True,
)


@dataclass(frozen=True, slots=True)
class Approval:
    client: clients.Client
    scopes: list[str]
    audience: Audience
    code: str
    code_challenge: str
    redirect_uri: str | None


@dataclass(slots=True)
class ConnectedApp:
    id: UUID
    name: str
    user_id: UUID
    user: str
    scopes: list[str]
    connected_at: datetime
    renewed_at: datetime  # An app in use renews its token at least once an hour.


def usable_scopes(caller: Caller) -> list[Scope]:
    return [scope for scope in SCOPES.values() if caller.may(scope.usable_by)]


def suggested_scopes(asked: list[str]) -> set[str]:
    """What consent starts with. Managing the farm always takes a deliberate tick."""
    return {FARM_READ.name, *asked} - {FARM_MANAGE.name}


async def approve(ctx: Context, approval: Approval, password: str) -> None:
    await sessions.confirm_password(ctx, password)
    await _connect(ctx, approval)
    await clients.keep(ctx.db, approval.client)


async def _require_switched_on(tx: Tx) -> None:
    if not (await farms.load(tx)).connected_apps_enabled:
        raise Forbidden(
            "apps_switched_off",
            "Connected apps are switched off for this farm. An owner can switch them on.",
        )


require_switched_on = reads(_require_switched_on)


@writes("connection.create")
async def _connect(tx: Tx, approval: Approval) -> None:
    await sessions.hold_open(tx)
    await _require_switched_on(tx)
    scopes = sorted(set(approval.scopes))
    if not scopes:
        raise Invalid("no_scope", "Tick at least one thing that the app may do, or cancel.")
    if not set(scopes) <= {scope.name for scope in usable_scopes(tx.caller)}:
        raise Forbidden("forbidden", "An app can be allowed only what your own role may do.")
    id, client = clock.new_id(), approval.client
    facts = {"app_name": client.description.name, "client_id": client.id, "scopes": scopes}
    await tx.insert(connections, [{"id": id, "user_id": tx.caller.user_id, **facts}])
    code = {
        "id": clock.new_id(),
        "connection_id": id,
        "kind": "code",
        "secret_hash": secret_hash(approval.code),
        "scopes": scopes,
        "audience": approval.audience,
        "redirect_uri": approval.redirect_uri,
        "code_challenge": approval.code_challenge,
        "expires_at": clock.now() + CODE_LIFETIME,
    }
    await tx.insert(oauth_grants, [code])
    tx.audit("connection", id, "connected", after=facts)


@reads
async def list_connected(tx: Tx, query: PageQuery) -> Page[ConnectedApp]:
    """The caller's own apps, or everyone's for an owner, newest first."""
    user = None if tx.may(OWNER_ONLY) else tx.caller.user_id
    return await _LISTING.page(tx, query, lambda _, row: ConnectedApp(*row), user=user)


async def revoke(tx: Tx, connection_id: UUID, action: str) -> bool:
    """Ends every token of the connection. False if the caller has no such live one."""
    row = await tx.first(
        _REVOKE, id=connection_id, anyones=tx.may(OWNER_ONLY), user=tx.caller.user_id
    )
    if row:
        tx.audit("connection", connection_id, action, after=dict(row))
    return row is not None


@writes("connection.revoke")
async def disconnect(tx: Tx, connection_id: UUID) -> None:
    if not await revoke(tx, connection_id, "disconnected"):
        raise NotFound("connected app")


@writes("connection.switch")
async def switch(tx: Tx, on: bool) -> None:
    tx.require(OWNER_ONLY, "switch connected apps on or off")
    await farms.store(tx, await farms.lock(tx), {"connected_apps_enabled": on})
