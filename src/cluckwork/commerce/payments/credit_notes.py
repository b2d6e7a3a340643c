"""Credit notes: returns, breakage and allowances. They reduce sales, and are never cash."""

from dataclasses import asdict
from typing import Annotated, Self

from pydantic import Field, model_validator

from cluckwork.commerce import numbering
from cluckwork.commerce.orders.lines import MAX_LINES
from cluckwork.commerce.payments import recording
from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.commerce.payments.records import with_figures
from cluckwork.commerce.payments.returned_goods import Return, ReturnedLine
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Ref, Text
from cluckwork.core.messages import msg
from cluckwork.core.money import PositiveAmount, within_range
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.payments import credit_lines
from cluckwork.production.stock import drawing


class CreditFields(recording.Entry):
    amount: PositiveAmount | None = Field(None, description="In the farm's currency, with tax.")
    lines: Annotated[list[ReturnedLine], Field(min_length=1, max_length=MAX_LINES)] | None = Field(
        None, description="In place of an amount: returned goods, at the price that was paid."
    )
    restock: bool = Field(False, description="The eggs in `lines` are good, and go back to stock.")
    order: Ref | None = Field(
        None, validation_alias="order_id", description="The order it concerns: id or reference."
    )
    reason: Text | None = Field(None, description="Why.")


class NewCreditNote(CreditFields):
    @model_validator(mode="after")
    def _one_value(self) -> Self:
        if (self.amount is None) == (self.lines is None):
            raise ValueError("give either an amount or lines")
        if self.restock and not self.lines:
            raise ValueError("give the lines of eggs that go back to stock")
        return self


@writes("credit_note.create")
async def issue(tx: Tx, customer: Ref | None, data: NewCreditNote) -> recording.Receipt:
    """It settles the named order first, then the others. What is left is credit."""
    tx.require(ADMIN_ONLY, msg("issue a credit note"))
    account, order = await recording.lock_account(tx, customer, data.order)
    day = tx.not_in_future(data.payment_date, "payment_date")
    returned = Return(tx, account, order["id"] if order else None, day, data.restock, [])
    for line in data.lines or ():
        await returned.add(line)
    worth = within_range(sum(each.amount_minor for each in returned.goods), "amount")
    if not (amount_minor := tx.minor_units_or_none(data.amount) or worth):
        raise Invalid(
            "nothing_to_credit", msg("Those goods were free, so there is nothing to credit.")
        )

    note = await recording.prepare(tx, account, "credit_note", data, amount_minor)
    note.order_id, note.reason, note.goods = returned.order_id, data.reason, returned.goods
    await _check_against_debt(tx, note)
    (note.number,) = await numbering.take(tx, "credit_note")
    receipt = await recording.record(tx, note)
    await tx.insert(credit_lines, _line_rows(note))
    for order_id, eggs_by_grade in returned.eggs_to_restock().items():
        await drawing.take_back(tx, note.id, order_id, day, eggs_by_grade)
    return receipt


async def _check_against_debt(tx: Tx, note: Unsaved) -> None:
    """One for goods, or for an order, cannot pass what was charged for them."""
    owed = max(0, note.account.outstanding_minor)
    if note.amount_minor > owed and not (note.goods or note.order_id):
        names = {"amount": tx.money(note.amount_minor), "name": note.account.name}
        told = msg(
            "A credit note of {amount} is more than the {owed} that {name} owes.",
            owed=tx.money(owed),
            **names,
        )
        untold = msg("A credit note of {amount} is more than {name} owes.", **names)
        tx.hold(with_figures(tx, told, untold))


def _line_rows(note: Unsaved) -> list[dict[str, object]]:
    return [
        {name: value for name, value in asdict(goods).items() if name in credit_lines.c}
        | {"payment_id": note.id, "position": position}
        for position, goods in enumerate(note.goods)
    ]
