"""Making the record that a line stands for, on the path that any such record takes."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from decimal import Decimal
from inspect import unwrap
from typing import Any
from uuid import UUID

from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.commerce.payments import moves as payment_moves
from cluckwork.commerce.payments import receiving
from cluckwork.commerce.payments.records import Method
from cluckwork.core.access import SALES_WRITE
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Ref, WithReason
from cluckwork.core.messages import Choice, msg
from cluckwork.core.transaction import Tx
from cluckwork.costs.cash import posting as cash
from cluckwork.costs.cash import recording as cash_recording
from cluckwork.costs.expenses import moves as expense_moves
from cluckwork.costs.expenses import recording as expenses
from cluckwork.costs.supplier_payments import paying
from cluckwork.costs.supplier_payments import posting as supplier_payments
from cluckwork.db.connection import Row

_METHODS: dict[str, Method] = {"cash": "cash", "bank": "bank_transfer", "mobile": "mobile_payment"}
_ONLY_INCOMING = {"payment": True, "deposit": True, "supplier_payment": False, "drawing": False}
_UNDONE = WithReason(reason="Accepting its bank line was undone.")
_VOIDS: dict[str, Callable[..., Awaitable[Any]]] = {
    "payment": payment_moves.void,
    "expense": expense_moves.void,
    "supplier_payment": supplier_payments.void,
    "cash_movement": cash.void,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """What to do with one line."""

    line: Row
    action: str
    target: Ref | None = None
    invoice: UUID | None = None
    supplier: Ref | None = None
    tax_rate: Ref | None = None


async def make_record(tx: Tx, step: Step, keep_surplus: bool) -> UUID:
    """The date, amount and account are the bank's. `unwrap` runs a service in this transaction."""
    line, incoming = step.line, step.line["incoming"]
    if _ONLY_INCOMING.get(step.action, incoming) != incoming:
        way = msg("This is money in.") if incoming else msg("This is money out.")
        text = msg("{way} It cannot be a {action}.", way=way, action=Choice(step.action))
        raise Invalid("wrong_direction", text)
    method = _METHODS[(await money_accounts.find(tx, line["account_id"]))["kind"]]
    facts: dict[str, Any] = {
        "amount": Decimal(tx.money(abs(line["amount_minor"])).amount),
        "account": line["account_id"],
        "reference": line["reference"],
    }
    dated = facts | {"date": line["line_date"], "note": line["description"] or line["payer"]}
    made: Any
    match step.action:
        case "payment":
            tx.caller.require_scope(SALES_WRITE)
            payment = receiving.CustomerPaymentInput(
                **facts,
                payment_date=line["line_date"],
                method=method,
                keep_surplus_as_credit=keep_surplus,
            )
            made = await unwrap(receiving.pay)(
                tx, payment, customer=step.target, order=step.invoice
            )
        case "expense":
            expense = expenses.NewExpense(
                **dated,
                category=step.target,
                supplier=step.supplier,
                tax_rate=step.tax_rate,
                paid_by=method,
                credit=incoming,
            )
            made = await expenses.add(tx, expense)
        case "supplier_payment":
            paid = paying.NewSupplierPayment(
                **dated,
                supplier=step.target,
                expense=step.invoice,
                method=method,
                keep_surplus_as_credit=keep_surplus,
            )
            made = await paying.add(tx, paid)
        case _:
            if step.action == "transfer":
                ends = (step.target or "cash", line["account_id"])
                dated["account"], dated["to_account"] = ends if incoming else ends[::-1]
            moved = cash_recording.NewCashMovement.model_validate(dated | {"kind": step.action})
            made = await unwrap(cash_recording.record)(tx, moved)
    return UUID(str(made.id))


async def void_record(tx: Tx, line: Row) -> None:
    if line["record_kind"] == "payment":
        tx.caller.require_scope(SALES_WRITE)
    await unwrap(_VOIDS[line["record_kind"]])(tx, line["record_id"], _UNDONE)
