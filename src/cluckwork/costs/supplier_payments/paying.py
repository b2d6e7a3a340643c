"""Paying a supplier, or one bill."""

from dataclasses import dataclass
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.cashbook.accounts import AccountChoice, money_accounts
from cluckwork.commerce.payments.records import METHODS, Method
from cluckwork.core import holds
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Day, Input, Text
from cluckwork.core.messages import msg
from cluckwork.core.money import Money, PositiveAmount
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended
from cluckwork.costs import access, payables
from cluckwork.costs.expenses import records as expenses
from cluckwork.costs.supplier_payments import posting
from cluckwork.costs.supplier_payments.records import SupplierPayment
from cluckwork.costs.suppliers import SupplierChoice, suppliers

_STANDING = "SELECT id FROM supplier_payments WHERE farm_id = :farm AND status = 'recorded'"
_TWIN = f"""
    {_STANDING} AND payment_date = :day AND amount_minor = :amount AND {holds.JUST_NOW}
    AND coalesce(supplier_id, expense_id) = :payee LIMIT 1
"""
_SAME_REFERENCE = f"{_STANDING} AND method = :method AND lower(reference) = lower(:text) LIMIT 1"


class NewSupplierPayment(Input):
    supplier: SupplierChoice = None
    expense: UUID | None = Field(
        None, validation_alias="expense_id", description="A bill's id, to pay only it."
    )
    amount: PositiveAmount = Field(description="What was paid.")
    method: Method = Field("other", description=METHODS)
    account: AccountChoice = None
    date: Day | None = Field(None, description="Default today.")
    keep_surplus_as_credit: bool = Field(False, description="Allows paying more than is owed.")
    reference: Text | None = Field(None, description="Such as a cheque number.")
    note: Text | None = Field(None, description="Free text.")


@dataclass(slots=True)
class PaidSupplier(SupplierPayment):
    still_owed: Money | None  # To the supplier, or on the bill if it has none.


async def add(tx: Tx, data: NewSupplierPayment) -> PaidSupplier:
    access.require_role(tx)
    supplier_id = None
    if data.supplier is not None:
        supplier_id = (await suppliers.find(tx, data.supplier))["id"]
    elif data.expense:
        supplier_id = (await expenses.find(tx, data.expense))["supplier_id"]
    else:
        raise Invalid("invalid_input", msg("Give a supplier or a bill."))
    new = posting.Unsaved(
        payment_date=holds.happened_on(tx, data.date, "date"),
        amount_minor=tx.minor_units(data.amount),
        method=data.method,
        supplier_id=supplier_id,
        expense_id=data.expense,
        account_id=await money_accounts.choose(tx, data.method, data.account),
        keep_surplus=data.keep_surplus_as_credit,
        reference=data.reference or None,
        note=data.note,
    )
    await payables.lock(tx, [(supplier_id, data.expense)])
    if tx.holds_duplicates:
        await _hold_duplicate(tx, new)
    (payment,) = await posting.post(tx, [new])
    owed = tx.money(await _still_owed(tx, new))
    return extended(payment, PaidSupplier, owed if access.sees_costs(tx) else None)


pay = writes("supplier_payment.record")(add)


async def _still_owed(tx: Tx, paid: posting.Unsaved) -> int:
    """Refuses a surplus that was not meant."""
    if paid.supplier_id is None:
        assert paid.expense_id
        return int((await expenses.find(tx, paid.expense_id))["open_minor"])
    supplier = await suppliers.find(tx, paid.supplier_id)
    owed: int = supplier["owed_minor"]
    if owed < 0 and not paid.keep_surplus:
        before = tx.money(max(0, owed + paid.amount_minor))
        text = msg("The farm owes {name} only {owed}.", name=supplier["name"], owed=before)
        raise Invalid("surplus", posting.too_much(tx, text), posting.KEEP_SURPLUS)
    return owed


async def _hold_duplicate(tx: Tx, new: posting.Unsaved) -> None:
    payee = new.supplier_id or new.expense_id
    if twin := await tx.value(_TWIN, day=new.payment_date, amount=new.amount_minor, payee=payee):
        what = msg(
            "A payment of {amount} to them with this date was recorded a moment ago.",
            amount=tx.money(new.amount_minor),
        )
        raise holds.duplicate(what, twin)
    if new.reference and (
        twin := await tx.value(_SAME_REFERENCE, method=new.method, text=new.reference)
    ):
        raise holds.duplicate(msg("A payment by this method already has this reference."), twin)
