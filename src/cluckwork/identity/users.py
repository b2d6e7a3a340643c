"""A farm's users. Only the web pages and the command line reach these, never a bearer token."""

import re
from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

import asyncpg
from pydantic import AfterValidator

from cluckwork.core import clock
from cluckwork.core.access import OWNER_ONLY, Role
from cluckwork.core.errors import Conflict, Invalid, NotFound
from cluckwork.core.inputs import Input, Name
from cluckwork.core.messages import msg
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.core.translation import Language
from cluckwork.core.values import from_row
from cluckwork.db.connection import Row
from cluckwork.db.schema.identity import users
from cluckwork.identity import passwords

_USERS = "SELECT *, totp_secret IS NOT NULL AS second_factor FROM users WHERE farm_id = :farm"
# The unquoted form of RFC 5322, in any script, at a domain of two labels or more.
_WORD, _LABEL = r'[^\s()<>\[\]:;@\\,."]+', r"[^\W_]+(-+[^\W_]+)*"
_EMAIL = re.compile(rf"{_WORD}(\.{_WORD})*@{_LABEL}(\.{_LABEL})+")
_MANAGING = msg("manage users")
_END_LINKS = """
    UPDATE tokens SET revoked_at = now()
    WHERE farm_id = :farm AND user_id = :user AND kind = 'step' AND revoked_at IS NULL
"""
_REVOKE = """
    WITH apps AS (
        UPDATE connections SET revoked_at = now()
        WHERE farm_id = :farm AND user_id = :user AND revoked_at IS NULL)
    UPDATE tokens SET revoked_at = now()
    WHERE farm_id = :farm AND user_id = :user AND revoked_at IS NULL
      AND NOT (kind = 'personal' AND :keep_personal)
"""


def _email(text: str) -> str:
    if not _EMAIL.fullmatch(text):
        raise ValueError(msg("must be an email address, such as ana@example.com"))
    return text.lower()


Email = Annotated[Name, AfterValidator(_email)]


class NewUser(Input):
    email: Email
    role: Role
    name: Name | None = None
    password: str | None = None


class UserPatch(Input):
    name: Name | None = None
    email: Email | None = None


class LanguageChoice(Input):
    language: Language | None = None  # None follows the browser.


@dataclass(slots=True)
class User:
    id: UUID
    email: str
    name: str
    role: Role
    flock_ids: list[UUID]
    disabled: bool
    must_change_password: bool
    second_factor: bool = False


@dataclass(slots=True)
class Credentials:
    user: User
    generated_password: str | None  # Shown once, and to be changed at the first sign-in.


async def find(tx: Tx, ref: UUID | str) -> Row:
    """By id or by email."""
    if isinstance(ref, UUID):
        if row := await tx.first(f"{_USERS} AND id = :id", id=ref):
            return row
        raise NotFound(msg("user"))
    if row := await tx.first(f"{_USERS} AND email = :email", email=ref.strip().lower()):
        return row
    raise Invalid("unknown_user", msg("No user of this farm has that email."))


@reads
async def own_row(tx: Tx) -> Row:
    return await tx.one(f"{_USERS} AND id = :id", id=tx.caller.user_id)


async def lock_own_row(tx: Tx) -> Row:
    return await tx.one(f"{_USERS} AND id = :id FOR NO KEY UPDATE", id=tx.caller.user_id)


def require_enabled(user: Row) -> None:
    if user["disabled"]:
        raise Invalid("user_disabled", msg("This user is disabled. Enable them first."))


async def add(tx: Tx, data: NewUser) -> Credentials:
    tx.require(OWNER_ONLY, _MANAGING)
    generated, secret = await _secret(data.password)
    id = clock.new_id()
    name = data.name or data.email.rpartition("@")[0]
    try:
        await tx.insert(
            users, [{"id": id, "email": data.email, "name": name, "role": data.role} | secret]
        )
    except asyncpg.UniqueViolationError:
        raise _email_taken() from None
    user = _user(await find(tx, id))
    tx.audit("user", id, "created", after=user)
    return Credentials(user, generated)


create = writes("user.create")(add)


@reads
async def list_all(tx: Tx) -> list[User]:
    tx.require(OWNER_ONLY, _MANAGING)
    return [_user(row) for row in await tx.all(f"{_USERS} ORDER BY email")]


@writes("user.update")
async def update(tx: Tx, ref: UUID | str, data: UserPatch) -> User:
    values = data.model_dump(exclude_none=True)
    if not values:
        raise Invalid("nothing_to_change", msg("Give a new name or a new email."))
    try:
        user = await manage(tx, ref, "updated", values)
    except asyncpg.UniqueViolationError:
        raise _email_taken() from None
    if data.email:  # A reset link may have gone to the wrong address.
        await tx.execute(_END_LINKS, user=user.id)
    return user


@writes("user.set_language")
async def set_own_language(tx: Tx, data: LanguageChoice) -> None:
    await tx.update(users, tx.caller.user_id, {"language": data.language})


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
    require_enabled(await find(tx, user.id))
    await tx.execute(_REVOKE, user=user.id, keep_personal=False)
    return Credentials(user, generated)


async def change_own_password(tx: Tx, password: str, *, keep_tokens: bool, action: str) -> None:
    """Ends the caller's sessions and apps, and their personal tokens unless those are kept."""
    user = await lock_own_row(tx)
    await tx.update(users, user["id"], (await _secret(password))[1])
    await tx.execute(_REVOKE, user=user["id"], keep_personal=keep_tokens)
    tx.audit("user", user["id"], action)


async def manage(tx: Tx, ref: UUID | str, action: str, values: dict[str, Any]) -> User:
    tx.require(OWNER_ONLY, _MANAGING)
    await tx.advisory_lock("users")  # Or two owners could each remove the other.
    before = _user(await find(tx, ref))
    await tx.update(users, before.id, values)
    if not await tx.first(f"{_USERS} AND role = 'owner' AND NOT disabled LIMIT 1"):
        raise Conflict(
            "last_owner", msg("A farm needs an owner. Make someone else an owner first.")
        )
    after = _user(await find(tx, before.id))
    tx.audit("user", before.id, action, before, after)
    return after


async def _secret(password: str | None) -> tuple[str | None, dict[str, Any]]:
    generated = passwords.generate() if password is None else None
    password_hash = await passwords.hashed(password or generated or "")
    return generated, {"password_hash": password_hash, "must_change_password": password is None}


def _email_taken() -> Conflict:
    return Conflict("email_taken", msg("This farm already has a user with that email."))


def _user(row: Row) -> User:
    return from_row(User, row)
