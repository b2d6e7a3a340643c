"""Write-offs: debts that will not be paid. They are a cost, and leave sales as they were."""

from pydantic import Field

from cluckwork.commerce.payments import recording
from cluckwork.commerce.payments.records import with_figures
from cluckwork.commerce.receivables.statement import ENTRIES
from cluckwork.core.access import ADMIN_ONLY, FARM_READ
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Ref, Text
from cluckwork.core.messages import msg
from cluckwork.core.money import PositiveAmount
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx

_OWED_SINCE = f"SELECT coalesce(sum(minor), 0) FROM {ENTRIES} WHERE day > :day"


class NewWriteOff(recording.Entry):
    amount: PositiveAmount | None = Field(None, description="Default: all that is owed.")
    order: Ref | None = Field(
        None, validation_alias="order_id", description="To write off only that order."
    )
    reason: Text | None = Field(None, description="Why.")


@writes("write_off.create")
async def issue(tx: Tx, customer: Ref | None, data: NewWriteOff) -> recording.Receipt:
    """It takes no more than was owed on its day and is still owed, so it never makes credit."""
    tx.require(ADMIN_ONLY, msg("write off a debt"))
    account, order = await recording.lock_account(tx, customer, data.order)
    day = tx.not_in_future(data.payment_date, "payment_date")
    since = int(await tx.value(_OWED_SINCE, customer=account.customer_id, day=day))
    owed = order["open_minor"] if order else max(0, account.outstanding_minor - max(0, since))
    amount_minor = tx.minor_units_or_none(data.amount) or owed
    if not data.amount:  # The reply would tell what was owed.
        tx.caller.require_scope(FARM_READ)
    entry = await recording.prepare(tx, account, "write_off", data, amount_minor)
    if not 0 < amount_minor <= owed:
        raise Invalid(
            "write_off_exceeds_debt",
            with_figures(
                tx,
                msg(
                    "At most {owed} can be written off on {day}. Check the amount and the date.",
                    owed=tx.money(owed),
                    day=day,
                ),
                msg("That is more than is owed. Check the amount and the date."),
            ),
        )
    entry.order_id, entry.reason = order["id"] if order else None, data.reason
    return await recording.record(tx, entry)
