from typing import Annotated, Any, Literal

from pydantic import Field

from cluckwork.commerce import merging
from cluckwork.commerce.cashbook.accounts import AccountChoice
from cluckwork.commerce.payments import (
    credit_notes,
    opening,
    receiving,
    records,
    refunds,
    takings,
    write_offs,
)
from cluckwork.commerce.payments.recording import Receipt
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_WRITE
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase, Input, Ref
from cluckwork.core.messages import Choice, FieldName, all_of, msg
from cluckwork.core.paging import Page, PageQuery
from cluckwork.mcp.factories import transition_tool
from cluckwork.mcp.registry import Tools, Variant
from cluckwork.oversight.kinds import KINDS

tools = Tools("Payments", SALES_ACCESS, SALES_WRITE, toolsets=["sales"])

_CREDITS: dict[str, tuple[Any, type[Input]]] = {
    "credit_note": (credit_notes.issue, credit_notes.NewCreditNote),
    "refund": (refunds.issue, refunds.NewRefund),
    "write_off": (write_offs.issue, write_offs.NewWriteOff),
}


class OrderPaymentsArgs(PageQuery):
    order: Ref = Field(description="The order's id or number.")


class PaymentArgs(receiving.CustomerPaymentInput):
    customer: Ref | None = Field(None, description="Name or id. Give this or `order`.")
    order: Ref | None = Field(None, description="Id or number, to pay only that order.")


class CreditArgs(credit_notes.CreditFields):
    kind: Annotated[Literal["credit_note", "refund", "write_off"], AnyCase] = Field(
        "credit_note", description="`credit_note`, `refund` or `write_off`."
    )
    customer: Ref | None = Field(None, description="Name or id. Needed unless `order` is given.")
    method: records.Method | None = Field(None, description=f"For a refund: {records.METHODS}")
    account: AccountChoice = None


@tools.read(mirrors=["list_order_payments"])
async def list_order_payments(ctx: Context, args: OrderPaymentsArgs) -> Page[records.OrderPayment]:
    """Returns the payments and credit notes applied to one order, oldest first, voided ones
    marked."""
    return await records.list_for_order(ctx, args.order, args)


@tools.read(mirrors=["list_payments", "get_payment"])
async def list_payments(ctx: Context, args: takings.PaymentQuery) -> takings.Payments:
    """What money came in? Returns payments, credit notes, refunds and write-offs, newest first,
    with totals by method. Filters: customer, kind, method, status, reference, date_from, date_to.
    Unmatched bank lines are not here."""
    return await takings.page(ctx, args)


@tools.write(mirrors=["pay_account", "pay_order"], holds=["duplicate", "unusual"])
async def record_payment(ctx: Context, args: PaymentArgs) -> Receipt:
    """Record money received. It settles a customer's orders, oldest due first, or the one named.
    Returns what it settled and what is still owed."""
    return await receiving.pay(ctx, args, customer=args.customer, order=args.order)


@tools.write(
    policy=ADMIN_ONLY,
    holds=["duplicate", "unusual"],
    variants=[Variant({"kind": kind}, ADMIN_ONLY, f"create_{kind}") for kind in _CREDITS],
)
async def record_credit(ctx: Context, args: CreditArgs) -> Receipt:
    """A credit note (an amount, or lines of goods) lowers a debt and sales. A write-off settles a
    bad debt (default all of it). A refund pays out credit, and needs an amount and a method.
    Returns what is now owed."""
    issue, model = _CREDITS[args.kind]
    fields = CreditArgs.model_fields
    given = {n: getattr(args, n) for n in fields if getattr(args, n) != fields[n].default}
    if unused := given.keys() - model.model_fields.keys() - {"kind", "customer"}:
        names = all_of(map(FieldName, sorted(unused)))
        raise Invalid(
            "invalid_input",
            msg("{names}: not used with the kind `{kind}`.", names=names, kind=Choice(args.kind)),
        )
    data = model.model_validate({n: given[n] for n in given.keys() & model.model_fields.keys()})
    receipt: Receipt = await issue(ctx, args.customer, data)
    return receipt


@tools.write(policy=ADMIN_ONLY, mirrors=["record_opening_balances"], holds=["duplicate", "unusual"])
async def record_opening_balances(
    ctx: Context, args: opening.NewOpeningBalances
) -> opening.OpeningBalances:
    """Record debts or credits from before these books; they are no sales. Adds unknown customers.
    Returns each and the totals. Void a debt as an order, a credit as a payment."""
    return await opening.record(ctx, args)


@tools.write(policy=ADMIN_ONLY, mirrors=["merge_customers"], destructive=True)
async def merge_customers(ctx: Context, args: merging.Merge) -> merging.Merged:
    """Join two records of one customer, for good. Returns the kept one and what they owe."""
    return await merging.merge(ctx, args)


transition_tool(
    tools,
    KINDS["payment"],
    """`voided`: a payment, credit note, refund or write-off typed by mistake (none is ever
    edited). `returned`: it bounced or was reversed. `recorded` undoes that. Returns what is now
    owed.""",
    holds=["unusual"],
)
