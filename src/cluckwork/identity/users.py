"""A farm's users. Only the web pages and the command line reach these, never a bearer token."""

from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

import asyncpg
from pydantic import AfterValidator

from cluckwork.core import clock
from cluckwork.core.access import OWNER_ONLY, Role
from cluckwork.core.errors import Conflict, Invalid, NotFound
from cluckwork.core.inputs import Input, Name
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import from_row
from cluckwork.db.connection import Row
from cluckwork.db.schema.identity import users
from cluckwork.identity import passwords

_USERS = "SELECT * FROM users WHERE farm_id = :farm"
_REVOKE = """
    WITH apps AS (
        UPDATE connections SET revoked_at = now()
        WHERE farm_id = :farm AND user_id = :user AND revoked_at IS NULL)
    UPDATE tokens SET revoked_at = now()
    WHERE farm_id = :farm AND user_id = :user AND revoked_at IS NULL
      AND NOT (kind = 'personal' AND :keep_personal)
"""


def _email(text: str) -> str:
    local, _, domain = text.rpartition("@")
    if not local or not domain or " " in text:
        raise ValueError("must be an email address")
    return text.lower()


Email = Annotated[Name, AfterValidator(_email)]


class NewUser(Input):
    email: Email
    role: Role
    name: Name | None = None
    password: str | None = None


@dataclass(slots=True)
class User:
    id: UUID
    email: str
    name: str
    role: Role
    flock_ids: list[UUID]
    disabled: bool
    must_change_password: bool


@dataclass(slots=True)
class Credentials:
    user: User
    generated_password: str | None  # Shown once, and to be changed at the first sign-in.


async def find(tx: Tx, ref: UUID | str) -> Row:
    """By id or by email."""
    if isinstance(ref, UUID):
        if row := await tx.first(f"{_USERS} AND id = :id", id=ref):
            return row
        raise NotFound("user")
    if row := await tx.first(f"{_USERS} AND email = :email", email=ref.strip().lower()):
        return row
    raise Invalid("unknown_user", "No user of this farm has that email.")


async def add(tx: Tx, data: NewUser) -> Credentials:
    tx.require(OWNER_ONLY, "manage users")
    generated, secret = await _secret(data.password)
    id = clock.new_id()
    name = data.name or data.email.rpartition("@")[0]
    try:
        await tx.insert(
            users, [{"id": id, "email": data.email, "name": name, "role": data.role} | secret]
        )
    except asyncpg.UniqueViolationError:
        raise Conflict("email_taken", "This farm already has a user with that email.") from None
    user = _user(await find(tx, id))
    tx.audit("user", id, "created", after=user)
    return Credentials(user, generated)


create = writes("user.create")(add)


@reads
async def list_all(tx: Tx) -> list[User]:
    tx.require(OWNER_ONLY, "manage users")
    return [_user(row) for row in await tx.all(f"{_USERS} ORDER BY email")]


@writes("user.set_role")
async def set_role(tx: Tx, ref: UUID | str, role: Role) -> User:
    return await manage(tx, ref, "role_changed", {"role": role})


@writes("user.set_disabled")
async def set_disabled(tx: Tx, ref: UUID | str, disabled: bool) -> User:
    user = await manage(tx, ref, "disabled" if disabled else "enabled", {"disabled": disabled})
    if disabled:  # Or enabling them later would bring old tokens back to life.
        await tx.execute(_REVOKE, user=user.id, keep_personal=False)
    return user


@writes("user.reset_password")
async def reset_password(tx: Tx, ref: UUID | str, password: str | None = None) -> Credentials:
    generated, secret = await _secret(password)
    user = await manage(tx, ref, "password_reset", secret)
    await tx.execute(_REVOKE, user=user.id, keep_personal=False)
    return Credentials(user, generated)


@writes("user.change_own_password")
async def change_own_password(tx: Tx, password: str) -> None:
    """Ends the caller's sessions, apps and tokens. The page has checked the old password."""
    current = await find(tx, tx.caller.user_id or "")
    _, secret = await _secret(password)
    await tx.update(users, current["id"], secret)
    # Replacing a generated password is no sign of a leak, so tokens made for them meanwhile stay.
    await tx.execute(_REVOKE, user=current["id"], keep_personal=current["must_change_password"])
    tx.audit("user", current["id"], "password_changed")


async def manage(tx: Tx, ref: UUID | str, action: str, values: dict[str, Any]) -> User:
    tx.require(OWNER_ONLY, "manage users")
    await tx.advisory_lock("users")  # Or two owners could each remove the other.
    before = _user(await find(tx, ref))
    await tx.update(users, before.id, values)
    if not await tx.first(f"{_USERS} AND role = 'owner' AND NOT disabled LIMIT 1"):
        raise Conflict("last_owner", "A farm needs an owner. Make someone else an owner first.")
    after = _user(await find(tx, before.id))
    tx.audit("user", before.id, action, before, after)
    return after


async def _secret(password: str | None) -> tuple[str | None, dict[str, Any]]:
    generated = passwords.generate() if password is None else None
    password_hash = await passwords.hashed(password or generated or "")
    return generated, {"password_hash": password_hash, "must_change_password": password is None}


def _user(row: Row) -> User:
    return from_row(User, row)
