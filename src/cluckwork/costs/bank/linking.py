"""Checking that a line and a record are the same money."""

from uuid import UUID

from cluckwork.commerce.cashbook import movements
from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.core.errors import Conflict, Invalid, NotFound
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.costs.bank import candidates
from cluckwork.db.connection import Row

_MOVEMENTS = f"""
    SELECT m.*, {candidates.LINE_OF} AS line_id FROM account_movements m
    WHERE farm_id = :farm AND record_id = :id
"""
TAKEN = msg("That record is matched to another line.")


async def prepare(tx: Tx, line: Row, record_id: UUID) -> None:
    """Refuse a record that is not this line's. A payment in the wrong account is moved."""
    legs = await tx.all(_MOVEMENTS, id=record_id)
    if not legs:
        raise NotFound(msg("payment, paid expense or transfer"))
    leg = next((each for each in legs if each["amount_minor"] == line["amount_minor"]), None)
    if leg is None:
        text = msg(
            "That record moved {theirs}, and this line {ours}.",
            theirs=tx.money(legs[0]["amount_minor"]),
            ours=tx.money(line["amount_minor"]),
        )
        raise Invalid("different_amount", text)
    if leg["line_id"]:
        raise Conflict("already_matched", TAKEN, other_line_id=leg["line_id"])
    if (days := candidates.days_apart(line, leg)) > candidates.REFERENCE_DAYS:
        tx.hold(msg("A record is {days} days away from its line.", days=days))
    if leg["account_id"] != line["account_id"]:
        await _move(tx, line, leg, returned=len(legs) > 1)


async def _move(tx: Tx, line: Row, leg: Row, returned: bool) -> None:
    """A payment whose method was not said went to the bank, wherever it really came in."""
    account = await money_accounts.find(tx, leg["account_id"])
    if leg["kind"] != "payment" or returned or account["kind"] == "cash":
        text = msg(
            'That record is in "{account}". If its money was moved here, accept the line as a '
            "transfer. If the account is wrong, void the record and accept the line as new.",
            account=account["name"],
        )
        raise Invalid("different_account", text)
    tx.post_on(leg["day"], msg("Accept the line as a transfer instead."))
    await movements.erase(tx, [leg["record_id"]])
    moved = movements.Movement(
        kind="payment",
        record_id=leg["record_id"],
        account_id=line["account_id"],
        day=leg["day"],
        amount_minor=leg["amount_minor"],
    )
    await movements.post(tx, [moved])
