"""Recording one transfer, drawing, deposit or count, from what a person says of it."""

from pydantic import Field

from cluckwork.commerce.cashbook import balances
from cluckwork.commerce.cashbook.accounts import BANK, CASH_BOX, money_accounts
from cluckwork.core import holds
from cluckwork.core.inputs import Day, Input, Ref, Text
from cluckwork.core.messages import msg
from cluckwork.core.money import Amount
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.costs import access
from cluckwork.costs.cash import posting
from cluckwork.costs.cash.records import CashMovement, Kind

_TWIN = f"""
    SELECT id FROM cash_movements
    WHERE farm_id = :farm AND status = 'recorded' AND movement_date = :day AND kind = :kind
      AND account_id = :account AND amount_minor = :amount AND {holds.JUST_NOW} LIMIT 1
"""


class NewCashMovement(Input):
    kind: Kind = Field(
        description="`transfer` (such as banking cash), `count` (what is really there), or the "
        "owner's own money: `drawing` out, `deposit` in."
    )
    amount: Amount = Field(description="Moved, or counted.")
    account: Ref | None = Field(
        None, validation_alias="account_id", description="Name or kind. Default: the cash box."
    )
    to_account: Ref | None = Field(
        None, validation_alias="to_account_id", description="Of a transfer. Default: the bank."
    )
    date: Day | None = Field(None, description="Default today.")
    reference: Text | None = Field(None, description="Such as a slip number.")
    note: Text | None = Field(None, description="Free text.")


@writes("cash_movement.record")
async def record(tx: Tx, data: NewCashMovement) -> CashMovement:
    access.require_role(tx)
    to_account = data.to_account or (BANK if data.kind == "transfer" else None)
    new = posting.Unsaved(
        kind=data.kind,
        movement_date=holds.happened_on(tx, data.date, "date"),
        account_id=await money_accounts.choose(tx, None, data.account or CASH_BOX),
        to_account_id=await money_accounts.choose(tx, None, to_account) if to_account else None,
        amount_minor=tx.minor_units(data.amount),
        reference=data.reference or None,
        note=data.note,
    )
    if tx.holds_duplicates and new.kind != "count":  # Counting twice changes nothing.
        await _hold_duplicate(tx, new)
    if tx.holds_unusual and new.kind != "deposit":
        await _hold_unusual(tx, new)
    (stored,) = await posting.post(tx, [new])
    return stored


async def _hold_duplicate(tx: Tx, new: posting.Unsaved) -> None:
    await tx.advisory_lock("record cash movement")  # Or two retries would each miss the other.
    if twin := await tx.value(
        _TWIN, day=new.movement_date, kind=new.kind, account=new.account_id, amount=new.amount_minor
    ):
        what = msg(
            "The same movement of {amount} was recorded a moment ago.",
            amount=tx.money(new.amount_minor),
        )
        raise holds.duplicate(what, twin)


async def _hold_unusual(tx: Tx, new: posting.Unsaved) -> None:
    """Until its first count an account has no opening balance, so there is nothing to compare."""
    (account,) = await balances.at_end_of(tx, new.movement_date, new.account_id)
    held = int(account["balance_minor"])
    compared = (
        account["counted_on"] and held > 0 and (new.kind == "count" or new.amount_minor > held)
    )
    if compared and holds.far_from(new.amount_minor, held):
        access.hold(
            tx,
            msg(
                'This is {amount}, and "{account}" should hold {balance}.',
                amount=tx.money(new.amount_minor),
                account=account["name"],
                balance=tx.money(held),
            ),
        )
