"""A user's second factor, and a farm's rule that everyone has one."""

from datetime import timedelta
from uuid import UUID

from cluckwork.core.access import OWNER_ONLY
from cluckwork.core.context import Context
from cluckwork.core.errors import Conflict, Forbidden, Invalid
from cluckwork.core.messages import msg
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.identity import users as users_table
from cluckwork.identity import farms, totp, users
from cluckwork.identity.throttle import Throttle

WRONG_CODES = Throttle("second factor", msg("wrong codes"), 10, timedelta(hours=1))

_OWN_ROW = "farm_id = :farm AND id = :user"
# Each statement spends what it accepts, so a code that was overseen cannot be used again.
_SPEND_STEP = f"""
    UPDATE users SET totp_step = :step WHERE {_OWN_ROW} AND totp_step < :step RETURNING true
"""
_SPEND_RECOVERY_CODE = f"""
    UPDATE users SET recovery_hashes = array_remove(recovery_hashes, :hash)
    WHERE {_OWN_ROW} AND :hash = ANY(recovery_hashes) RETURNING true
"""
_END_OTHER_SESSIONS = """
    UPDATE tokens SET revoked_at = now()
    WHERE farm_id = :farm AND user_id = :user AND kind = 'session' AND revoked_at IS NULL
      AND id <> :own
"""
_NONE: dict[str, object] = {"totp_secret": None, "totp_step": None, "recovery_hashes": []}


async def check(ctx: Context, code: str) -> None:
    """Refuse unless this is an unused code from the caller's app, or a recovery code."""
    secret = (await users.own_row(ctx))["totp_secret"]
    if secret is None:
        return
    if not code.strip():
        raise Forbidden("code_needed", msg("Enter the code from your authenticator app too."))
    key = f"{ctx.caller.user_id} {secret}"
    await WRONG_CODES.count(ctx.db, key)
    await _spend(ctx.attempting(), secret, code)
    await WRONG_CODES.refund(ctx.db, key)


@writes("second_factor.spend_code")
async def _spend(tx: Tx, secret: str, code: str) -> None:
    user = tx.caller.user_id
    if step := totp.step_of(secret, code):
        if not await tx.value(_SPEND_STEP, user=user, step=step):
            raise Forbidden("code_used", msg("That code has been used. Wait for the next one."))
    elif user and await tx.value(_SPEND_RECOVERY_CODE, user=user, hash=totp.recovery_hash(code)):
        tx.audit("user", user, "recovery_code_used")
    else:
        raise _wrong_code()


@writes("second_factor.turn_on")
async def turn_on(tx: Tx, secret: str, code: str) -> list[str]:
    """Store the secret once a code proves that the app has it. Returns the recovery codes."""
    user = await users.lock_own_row(tx)
    if user["totp_secret"]:
        raise Conflict("second_factor_on", msg("Two-step sign-in is on already."))
    if not totp.is_secret(secret) or not (step := totp.step_of(secret, code)):
        raise _wrong_code()
    await tx.update(users_table, user["id"], {"totp_secret": secret, "totp_step": step})
    # They were opened with the password alone.
    await tx.execute(_END_OTHER_SESSIONS, user=user["id"], own=tx.caller.token_id)
    tx.audit("user", user["id"], "second_factor_added")
    return await _store_recovery_codes(tx, user["id"])


@writes("second_factor.renew_codes")
async def renew_recovery_codes(tx: Tx) -> list[str]:
    user = await users.lock_own_row(tx)
    if not user["totp_secret"]:
        raise Invalid("second_factor_off", msg("Set up two-step sign-in first."))
    tx.audit("user", user["id"], "recovery_codes_renewed")
    return await _store_recovery_codes(tx, user["id"])


@writes("second_factor.turn_off")
async def turn_off(tx: Tx) -> None:
    """Where the farm requires one, the caller's next page asks them to set up another."""
    user = await users.lock_own_row(tx)
    await tx.update(users_table, user["id"], _NONE)
    tx.audit("user", user["id"], "second_factor_removed")


@writes("second_factor.reset")
async def reset(tx: Tx, ref: UUID | str) -> users.User:
    """For someone who has lost their phone and their recovery codes. It signs them out."""
    user = await users.manage(tx, ref, "second_factor_removed", _NONE)
    await tx.execute(_END_OTHER_SESSIONS, user=user.id, own=tx.caller.token_id or user.id)
    return user


@reads
async def is_required(tx: Tx) -> bool:
    return bool(await tx.value("SELECT second_factor_required FROM farms WHERE id = :farm"))


@writes("second_factor.require")
async def set_required(tx: Tx, required: bool) -> None:
    tx.require(OWNER_ONLY)
    if (await farms.lock(tx))["second_factor_required"] != required:
        await tx.execute(
            "UPDATE farms SET second_factor_required = :to WHERE id = :farm", to=required
        )
        before, after = ({"second_factor_required": each} for each in (not required, required))
        tx.audit("farm", tx.farm.id, "updated", before, after)


async def _store_recovery_codes(tx: Tx, user_id: UUID) -> list[str]:
    codes = totp.new_recovery_codes()
    hashes = [totp.recovery_hash(code) for code in codes]
    await tx.update(users_table, user_id, {"recovery_hashes": hashes})
    return codes


def _wrong_code() -> Forbidden:
    return Forbidden("wrong_code", msg("That code is not right. Check your app and try again."))
