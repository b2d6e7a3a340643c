"""A browser's session: resuming and ending it, and asking for the password again."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.access import SCOPES
from cluckwork.core.context import Context
from cluckwork.core.errors import Forbidden, Invalid, Unauthenticated
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.database import Database
from cluckwork.db.schema.identity import tokens as tokens_table
from cluckwork.identity import passwords, second_factor, tokens, users
from cluckwork.identity.authentication import context_of, live_token
from cluckwork.identity.throttle import Throttle

LIFETIME = timedelta(days=14)
# A code works once, so whoever has just given one would otherwise have to wait for the next.
CODE_HOLDS_FOR = timedelta(minutes=5)
WRONG_PASSWORDS = Throttle("password again", msg("wrong passwords"), 10, timedelta(minutes=15))

_LOCK_USER = "SELECT true FROM users WHERE farm_id = :farm AND id = :user FOR SHARE"
_STILL_OPEN = "SELECT true FROM tokens WHERE farm_id = :farm AND id = :id AND revoked_at IS NULL"


@dataclass(frozen=True, slots=True)
class Session:
    ctx: Context
    language: str | None  # None follows the browser.
    must_add_second_factor: bool
    confirms_with_code: bool  # Whether `confirm_password` would ask for one now.


async def resume(db: Database, secret: str) -> Session:
    row = await live_token(db, secret, "web")
    return Session(
        ctx=context_of(db, row),
        language=row["language"],
        must_add_second_factor=row["second_factor_required"] and not row["has_second_factor"],
        confirms_with_code=row["has_second_factor"] and not _is_recent(row["token_id"]),
    )


async def issue(tx: Tx, user_id: UUID, secret: str | None = None) -> str:
    issued = await tokens.issue(
        tx, "session", user_id, SCOPES, ["web"], lifetime=LIFETIME, secret=secret
    )
    return issued.secret


@writes("session.start")
async def start(tx: Tx) -> str:
    """Exchange the caller's token, which stands for a step of signing in, for a session."""
    user = await users.lock_own_row(tx)
    await hold_open(tx)
    await _end(tx)
    return await issue(tx, user["id"])


async def _end(tx: Tx) -> None:
    await tx.update(tokens_table, tx.caller.token_id, {"revoked_at": clock.now()})


@writes("session.end")
async def sign_out(tx: Tx) -> None:
    await _end(tx)


async def confirm_password(ctx: Context, password: str, code: str = "") -> None:
    """Refuse unless the caller proves who they are: an open session alone is not enough."""
    password_hash = (await users.own_row(ctx))["password_hash"]
    await WRONG_PASSWORDS.count(ctx.db, password_hash)
    if not await passwords.matches(password_hash, password):
        raise Forbidden("wrong_password", msg("That is not your password. Try again."))
    await WRONG_PASSWORDS.refund(ctx.db, password_hash)
    if not _is_recent(ctx.caller.token_id):
        await second_factor.check(ctx, code)


async def change_password(ctx: Context, *, current: str, code: str, new: str, secret: str) -> None:
    """Ends every session, and starts one with this secret."""
    if new == current:
        raise Invalid("same_password", msg("Choose a password that differs from the current one."))
    passwords.check_length(new)  # Before a code is spent.
    await confirm_password(ctx, current, code)
    await _change_password(ctx, new, secret)


@writes("user.change_own_password")
async def _change_password(tx: Tx, new: str, secret: str) -> None:
    user = await users.lock_own_row(tx)
    await hold_open(tx)
    # Replacing a generated password is no sign of a leak, so tokens made for them meanwhile stay.
    await users.change_own_password(
        tx, new, keep_tokens=user["must_change_password"], action="password_changed"
    )
    await issue(tx, user["id"], secret)


async def hold_open(tx: Tx) -> None:
    """Keep a password change or a disabling from passing by what this transaction creates."""
    await tx.execute(_LOCK_USER, user=tx.caller.user_id)
    if not await tx.value(_STILL_OPEN, id=tx.caller.token_id):
        raise Unauthenticated("signed_out", msg("You have just been signed out. Sign in again."))


def _is_recent(token_id: UUID | None) -> bool:
    return token_id is not None and token_id >= clock.first_id_at(clock.now() - CODE_HOLDS_FOR)
