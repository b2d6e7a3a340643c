"""Connected apps: approving, listing and disconnecting them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.access import (
    DETAILS_READ,
    FARM_MANAGE,
    FARM_READ,
    OWNER_ONLY,
    SCOPES,
    Caller,
    Scope,
)
from cluckwork.core.context import Context
from cluckwork.core.errors import Forbidden, Invalid, NotFound
from cluckwork.core.messages import msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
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
_REVOKED = """
    SELECT true FROM connections
    WHERE farm_id = :farm AND id = :id AND revoked_at IS NOT NULL
      AND user_id = coalesce(:user, user_id)
"""
_OF_THE_SAME_APP = """
    SELECT c.id, c.scopes, array_remove(array_agg(g.code_challenge), NULL) AS code_challenges
    FROM connections c JOIN oauth_grants g ON g.farm_id = c.farm_id AND g.connection_id = c.id
    WHERE c.farm_id = :farm AND c.user_id = :user AND c.client_id = :client AND c.revoked_at IS NULL
      AND g.audience = :audience AND g.expires_at > :now
    GROUP BY c.farm_id, c.id ORDER BY c.id
"""
_LISTING = Listing(
    "connections",
    """
    SELECT c.id, c.app_name, c.user_id, u.name, c.scopes, c.created_at, newest.created_at AS renewed
    FROM connections c
    JOIN users u ON u.farm_id = c.farm_id AND u.id = c.user_id
    JOIN LATERAL (
        SELECT created_at FROM oauth_grants g
        WHERE g.farm_id = c.farm_id AND g.connection_id = c.id AND g.expires_at > now()
        ORDER BY g.id DESC LIMIT 1
    ) newest ON true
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


def suggested_scopes(asked: list[str], held: list[str]) -> set[str]:
    """What consent starts with. Managing the farm and typed text take a deliberate first tick."""
    return {FARM_READ.name, *held} | set(asked) - {FARM_MANAGE.name, DETAILS_READ.name}


@reads
async def scopes_held(tx: Tx, client_id: str, audience: Audience) -> list[str]:
    """What the caller last allowed this app, if it is still connected."""
    earlier = await _of_the_same_app(tx, client_id, audience)
    return earlier[-1]["scopes"] if earlier else []


async def _of_the_same_app(tx: Tx, client_id: str, audience: Audience) -> list[Row]:
    return await tx.all(
        _OF_THE_SAME_APP,
        user=tx.caller.user_id,
        client=client_id,
        audience=audience,
        now=clock.now(),
    )


async def approve(ctx: Context, approval: Approval, password: str, one_time_code: str) -> None:
    await sessions.confirm_password(ctx, password, one_time_code)
    await _connect(ctx, approval)
    await clients.keep(ctx.db, approval.client)


async def _require_switched_on(tx: Tx) -> None:
    if not (await farms.load(tx)).connected_apps_enabled:
        raise Forbidden(
            "apps_switched_off",
            msg("Connected apps are switched off for this farm. An owner can switch them on."),
        )


require_switched_on = reads(_require_switched_on)


@writes("connection.create")
async def _connect(tx: Tx, approval: Approval) -> None:
    await sessions.hold_open(tx)
    await _require_switched_on(tx)
    scopes = sorted(set(approval.scopes))
    if not scopes:
        raise Invalid("no_scope", msg("Tick at least one thing that the app may do, or cancel."))
    if not set(scopes) <= {scope.name for scope in usable_scopes(tx.caller)}:
        raise Forbidden("forbidden", msg("An app can be allowed only what your own role may do."))
    code = {
        "id": clock.new_id(),
        "connection_id": await _replace_earlier(tx, approval, scopes),
        "kind": "code",
        "secret_hash": secret_hash(approval.code),
        "scopes": scopes,
        "audience": approval.audience,
        "redirect_uri": approval.redirect_uri,
        "code_challenge": approval.code_challenge,
        "expires_at": clock.now() + CODE_LIFETIME,
    }
    await tx.insert(oauth_grants, [code])


async def _replace_earlier(tx: Tx, approval: Approval, scopes: list[str]) -> UUID:
    """End the app's earlier connections, and return the one that takes their place."""
    client = approval.client
    await tx.advisory_lock(f"consent {tx.caller.user_id}")
    for earlier in await _of_the_same_app(tx, client.id, approval.audience):
        # A double tap sends one request twice, and the app may be handed either reply's code.
        if earlier["scopes"] == scopes and approval.code_challenge in earlier["code_challenges"]:
            return UUID(str(earlier["id"]))
        await revoke(tx, earlier["id"], "replaced")
    id = clock.new_id()
    facts = {"app_name": client.description.name, "client_id": client.id, "scopes": scopes}
    await tx.insert(connections, [{"id": id, "user_id": tx.caller.user_id, **facts}])
    tx.audit("connection", id, "connected", after=facts)
    return id


@reads
async def list_connected(tx: Tx, query: PageQuery) -> Page[ConnectedApp]:
    """The caller's own apps, or everyone's for an owner, newest first."""
    return await _LISTING.page(tx, query, lambda _, row: ConnectedApp(*row), user=_only_user(tx))


def _only_user(tx: Tx) -> UUID | None:
    return None if tx.may(OWNER_ONLY) else tx.caller.user_id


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
    """Doing it again, as a double tap does, changes nothing and is no error."""
    if not (
        await revoke(tx, connection_id, "disconnected")
        or await tx.value(_REVOKED, id=connection_id, user=_only_user(tx))
    ):
        raise NotFound(msg("connected app"))


@writes("connection.switch")
async def switch(tx: Tx, on: bool) -> None:
    tx.require(OWNER_ONLY, msg("switch connected apps on or off"))
    await farms.store(tx, await farms.lock(tx), {"connected_apps_enabled": on})
