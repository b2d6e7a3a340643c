"""Checking an email and password, within limits on guessing, and then a second factor."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

from cluckwork.core.access import Caller
from cluckwork.core.context import Context
from cluckwork.core.errors import RateLimited, Unauthenticated
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.database import Database
from cluckwork.identity import passwords, second_factor, sessions, tokens
from cluckwork.identity.authentication import authenticate
from cluckwork.identity.farms import FARM_COLUMNS, farm_of
from cluckwork.identity.throttle import Throttle, network_of

# An email with no account, or with several, takes as long to refuse as any other.
REFUSAL_SECONDS = 0.3
TIME_FOR_CODE = timedelta(minutes=10)

_WINDOW, _WRONG = timedelta(minutes=15), msg("wrong passwords")
# The tight limit is for one account at one address, so that one stranger cannot lock a farmer out.
BY_ACCOUNT_AND_ADDRESS = Throttle("sign-in", _WRONG, 10, _WINDOW)
BY_ACCOUNT = Throttle("sign-in account", _WRONG, 50, _WINDOW)
BY_ADDRESS = Throttle("sign-in address", _WRONG, 100, _WINDOW)
_SAME_GUESS = Throttle("same guess", _WRONG, 1, _WINDOW)

_ACCOUNTS = f"""
    SELECT {FARM_COLUMNS}, u.id AS user_id, u.name AS user_name, u.role, u.password_hash,
           u.totp_secret IS NOT NULL AS has_second_factor, u.language
    FROM users u JOIN farms f ON f.id = u.farm_id
    WHERE u.email = :email AND NOT u.disabled AND NOT f.suspended
    ORDER BY f.name, f.code
"""
# The lock makes a password change wait, and then end the session that is being made.
_UNCHANGED = """
    SELECT true FROM users
    WHERE farm_id = :farm AND id = :user AND password_hash = :password_hash AND NOT disabled
      AND (totp_secret IS NOT NULL) = :has_second_factor
    FOR SHARE
"""


@dataclass(frozen=True, slots=True)
class FarmChoice:
    code: str
    name: str


@dataclass(frozen=True, slots=True)
class Admission:
    secret: str
    needs_code: bool  # The secret is then good for `with_code` only.


async def with_password(
    db: Database, email: str, password: str, address: str, farm_code: str | None = None
) -> Admission | list[FarmChoice]:
    """A secret for the browser, or the farms to choose from when the password opens several."""
    opened = await _accounts_opened(db, email, password, network_of(address))
    chosen = [row for row in opened if row["code"] == farm_code] or opened
    if len(chosen) > 1:
        return [FarmChoice(row["code"], row["name"]) for row in chosen]
    return await _admit(context_of_account(db, chosen[0]), chosen[0])


async def with_code(db: Database, secret: str, code: str) -> str:
    """The secret of a session, for an admission that needed a code."""
    ctx = await authenticate(db, secret, "second_factor")
    await second_factor.check(ctx, code)
    return await sessions.start(ctx)


async def accounts_with(db: Database, email: str) -> list[Row]:
    async with db.across_farms() as connection:
        return await connection.all(_ACCOUNTS, email=email)


def context_of_account(db: Database, account: Row) -> Context:
    caller = Caller(
        user_id=account["user_id"],
        name=account["user_name"],
        role=account["role"],
        scopes=frozenset(),
        via="web",
    )
    return Context(db, farm_of(account), caller)


async def _accounts_opened(db: Database, email: str, password: str, network: str) -> list[Row]:
    await BY_ADDRESS.count(db, network)
    refuse_at = asyncio.get_running_loop().time() + REFUSAL_SECONDS
    # Guesses are counted against a password's hash, so a new password starts with none.
    accounts = {row["password_hash"]: row for row in await accounts_with(db, email)}
    opened, missed, lock_out = [], [], None
    for target in accounts or [f"nobody {email}"]:
        try:
            await BY_ACCOUNT_AND_ADDRESS.count(db, f"{network} {target}")
            await BY_ACCOUNT.count(db, target)
        except RateLimited as refusal:
            lock_out = refusal
            continue
        if not accounts:
            await passwords.hashed(passwords.generate())  # As slow as a check, however busy we are.
        elif await passwords.matches(target, password):
            opened.append(target)
        else:
            missed.append(target)
    if not opened:
        await asyncio.sleep(refuse_at - asyncio.get_running_loop().time())
        raise lock_out or _wrong_sign_in()
    # Any owner can give one of their users this email, so opening one account of several is
    # still a guess at the others. The same password again is the same guess, and counts once.
    repeats = [each for each in missed if not await _SAME_GUESS.allows(db, f"{opened[0]} {each}")]
    await BY_ADDRESS.refund(db, network)
    for target in opened + repeats:
        await BY_ACCOUNT_AND_ADDRESS.refund(db, f"{network} {target}")
        await BY_ACCOUNT.refund(db, target)
    return [accounts[target] for target in opened]


@writes("session.admit")
async def _admit(tx: Tx, account: Row) -> Admission:
    user, needs_code = account["user_id"], account["has_second_factor"]
    checked = {"password_hash": account["password_hash"], "has_second_factor": needs_code}
    if not await tx.value(_UNCHANGED, user=user, **checked):
        raise _wrong_sign_in()
    if not needs_code:
        return Admission(await sessions.issue(tx, user), needs_code=False)
    issued = await tokens.issue(tx, "step", user, [], ["second_factor"], lifetime=TIME_FOR_CODE)
    return Admission(issued.secret, needs_code=True)


def _wrong_sign_in() -> Unauthenticated:
    return Unauthenticated("wrong_sign_in", msg("That email and password do not match an account."))
