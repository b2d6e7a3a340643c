"""Signing in and out of the pages, and asking for the password again."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

from cluckwork.core import clock
from cluckwork.core.access import SCOPES, Caller
from cluckwork.core.context import Context
from cluckwork.core.errors import Forbidden, Invalid, Unauthenticated
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.database import Database
from cluckwork.db.schema.identity import tokens as tokens_table
from cluckwork.identity import passwords, tokens, users
from cluckwork.identity.farms import FARM_COLUMNS, farm_of
from cluckwork.identity.throttle import Throttle, network_of

LIFETIME = timedelta(days=14)
# An email with no account, or with several, takes as long to refuse as any other.
REFUSAL_SECONDS = 0.3

_WINDOW = timedelta(minutes=15)
# The tight limit is for one email at one address, so that one stranger cannot lock a farmer out.
BY_EMAIL_AND_ADDRESS = Throttle("sign-in", "wrong passwords", 10, _WINDOW)
BY_ADDRESS = Throttle("sign-in address", "wrong passwords", 100, _WINDOW)
BY_EMAIL = Throttle("sign-in email", "wrong passwords", 50, _WINDOW)
BY_USER = Throttle("password again", "wrong passwords", 10, _WINDOW)

_ACCOUNTS = f"""
    SELECT {FARM_COLUMNS}, u.id AS user_id, u.name AS user_name, u.role, u.password_hash
    FROM users u JOIN farms f ON f.id = u.farm_id
    WHERE u.email = :email AND NOT u.disabled AND NOT f.suspended
    ORDER BY f.name, f.code
"""
# The lock makes a password change wait, and then end the session that is being made.
_UNCHANGED = """
    SELECT true FROM users
    WHERE farm_id = :farm AND id = :user AND password_hash = :password_hash AND NOT disabled
    FOR SHARE
"""
_LOCK_USER = "SELECT true FROM users WHERE farm_id = :farm AND id = :user FOR SHARE"
_STILL_OPEN = "SELECT true FROM tokens WHERE farm_id = :farm AND id = :id AND revoked_at IS NULL"


@dataclass(frozen=True, slots=True)
class FarmChoice:
    code: str
    name: str


async def sign_in(
    db: Database, email: str, password: str, address: str, farm_code: str | None = None
) -> str | list[FarmChoice]:
    """A new session's secret, or the farms to choose from when the password opens several."""
    network = network_of(address)
    counted = {BY_ADDRESS: network, BY_EMAIL_AND_ADDRESS: f"{network} {email}", BY_EMAIL: email}
    for throttle, key in counted.items():
        await throttle.count(db, key)
    refuse_at = asyncio.get_running_loop().time() + REFUSAL_SECONDS
    async with db.across_farms() as connection:
        accounts = await connection.all(_ACCOUNTS, email=email)
    if not accounts:
        await passwords.hashed(passwords.generate())  # As slow as a check, however busy we are.
    opened = [row for row in accounts if await passwords.matches(row["password_hash"], password)]
    if not opened:
        await asyncio.sleep(refuse_at - asyncio.get_running_loop().time())
        raise _wrong_sign_in()
    # Any owner can give one of their users this email, so opening one account of several is
    # still a guess at the others.
    if len(opened) == len(accounts):
        for throttle, key in counted.items():
            await throttle.refund(db, key)
    chosen = [row for row in opened if row["code"] == farm_code] or opened
    if len(chosen) > 1:
        return [FarmChoice(row["code"], row["name"]) for row in chosen]
    (account,) = chosen
    caller = Caller(account["user_id"], account["user_name"], account["role"], frozenset(), "web")
    return await _start(Context(db, farm_of(account), caller), account["password_hash"])


@writes("session.end")
async def sign_out(tx: Tx) -> None:
    await tx.update(tokens_table, tx.caller.token_id, {"revoked_at": clock.now()})


async def confirm_password(ctx: Context, password: str) -> None:
    """Refuse unless this is the caller's password: an open session alone is not enough."""
    await BY_USER.count(ctx.db, str(ctx.caller.user_id))
    if not await passwords.matches((await _own_account(ctx))["password_hash"], password):
        raise Forbidden("wrong_password", "That is not your password. Try again.")
    await BY_USER.refund(ctx.db, str(ctx.caller.user_id))


async def change_password(ctx: Context, current: str, new: str) -> str:
    """Ends every session, and returns the secret of a new one."""
    await confirm_password(ctx, current)
    if new == current:
        raise Invalid("same_password", "Choose a password that differs from the current one.")
    await users.change_own_password(ctx, new)
    return await _start(ctx, (await _own_account(ctx))["password_hash"])


async def hold_open(tx: Tx) -> None:
    """Keep a password change or a disabling from passing by what this transaction creates."""
    await tx.execute(_LOCK_USER, user=tx.caller.user_id)
    if not await tx.value(_STILL_OPEN, id=tx.caller.token_id):
        raise Unauthenticated("signed_out", "You have just been signed out. Sign in again.")


@reads
async def _own_account(tx: Tx) -> Row:
    return await users.find(tx, tx.caller.user_id or "")


@writes("session.start")
async def _start(tx: Tx, password_hash: str) -> str:
    user_id = tx.caller.user_id
    if not user_id or not await tx.value(_UNCHANGED, user=user_id, password_hash=password_hash):
        raise _wrong_sign_in()
    return (await tokens.issue(tx, "session", user_id, SCOPES, ["web"], lifetime=LIFETIME)).secret


def _wrong_sign_in() -> Unauthenticated:
    return Unauthenticated("wrong_sign_in", "That email and password do not match an account.")
