"""Personal tokens, and the issuing of every kind of token. Only a hash is stored."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, Field

from cluckwork.core import clock
from cluckwork.core.access import FARM_READ, OWNER_ONLY, SCOPES
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import Input, Name, Ref
from cluckwork.core.messages import msg
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.identity import tokens
from cluckwork.identity import users
from cluckwork.identity.authentication import Audience, TokenKind, secret_hash

_PERSONAL = """
    SELECT t.id, t.user_id, u.email, t.label, t.scopes, t.created_at, t.expires_at
    FROM tokens t JOIN users u ON u.farm_id = t.farm_id AND u.id = t.user_id
    WHERE t.farm_id = :farm AND t.kind = 'personal' AND t.revoked_at IS NULL
      AND (:everyones OR t.user_id = :user)
"""


def _scope_name(name: str) -> str:
    if name.lower() not in SCOPES:
        raise ValueError(msg("must be one of {scopes}", scopes=", ".join(SCOPES)))
    return name.lower()


class NewToken(Input):
    user: Ref  # An id or an email.
    scopes: list[Annotated[str, AfterValidator(_scope_name)]] = Field(
        [FARM_READ.name], min_length=1
    )
    label: Name | None = None
    expires_in_days: int | None = Field(None, ge=1, le=3650)


@dataclass(slots=True)
class Token:
    id: UUID
    user_id: UUID
    email: str
    label: str | None
    scopes: list[str]
    created_at: datetime
    expires_at: datetime | None

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= clock.now()


@dataclass(slots=True)
class Issued:
    id: UUID
    secret: str


async def issue(
    tx: Tx,
    kind: TokenKind,
    user_id: UUID,
    scopes: Iterable[str],
    audiences: list[Audience],
    *,
    lifetime: timedelta | None = None,
    label: str | None = None,
    connection_id: UUID | None = None,
    secret: str | None = None,
) -> Issued:
    issued = Issued(clock.new_id(), secret or f"cw_{secrets.token_urlsafe(32)}")
    row = {
        "id": issued.id,
        "user_id": user_id,
        "kind": kind,
        "secret_hash": secret_hash(issued.secret),
        "scopes": sorted(set(scopes)),
        "audiences": audiences,
        "label": label,
        "connection_id": connection_id,
        "expires_at": lifetime and clock.now() + lifetime,
    }
    await tx.insert(tokens, [row])
    return issued


@writes("token.create")
async def create(tx: Tx, data: NewToken) -> Issued:
    user = await users.find(tx, data.user)
    if user["id"] != tx.caller.user_id:
        tx.require(OWNER_ONLY, msg("create a token for someone else"))
    users.require_enabled(user)
    lifetime = timedelta(days=data.expires_in_days) if data.expires_in_days else None
    issued = await issue(
        tx, "personal", user["id"], data.scopes, ["api", "mcp"], lifetime=lifetime, label=data.label
    )
    facts = {"user_id": user["id"], "scopes": data.scopes, "label": data.label}
    tx.audit("token", issued.id, "created", after=facts)
    return issued


@reads
async def list_personal(tx: Tx) -> list[Token]:
    """The caller's own tokens, or everyone's for an owner."""
    return [Token(*row) for row in await tx.all(f"{_PERSONAL} ORDER BY t.id", **_whose(tx))]


@writes("token.revoke")
async def revoke(tx: Tx, token_id: UUID) -> None:
    if not await tx.first(f"{_PERSONAL} AND t.id = :id", id=token_id, **_whose(tx)):
        raise NotFound(msg("token"))
    await tx.update(tokens, token_id, {"revoked_at": clock.now()})
    tx.audit("token", token_id, "revoked")


def _whose(tx: Tx) -> dict[str, object]:
    return {"everyones": tx.may(OWNER_ONLY), "user": tx.caller.user_id}
