from typing import Annotated, Literal, TypeVar

from pydantic import Field

from cluckwork.commerce.payments import credit_notes, receiving, records, refunds
from cluckwork.commerce.payments.posting import Receipt
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_WRITE
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase, Input, Ref
from cluckwork.core.paging import Page, PageQuery
from cluckwork.mcp.factories import transition_tool
from cluckwork.mcp.registry import Tools, Variant
from cluckwork.oversight.kinds import KINDS

M = TypeVar("M", bound=Input)

tools = Tools("Payments", SALES_ACCESS, SALES_WRITE, toolsets=["sales"])


class OrderPaymentsArgs(PageQuery):
    order: Ref = Field(description="The order's id or reference.")


class PaymentArgs(receiving.CustomerPaymentInput):
    customer: Ref | None = Field(None, description="Name or id. Give this or `order`.")
    order: Ref | None = Field(None, description="Id or reference, to pay only that order.")


class CreditArgs(credit_notes.CreditFields):
    kind: Annotated[Literal["credit_note", "refund"], AnyCase] = Field(
        "credit_note", description="`credit_note` or `refund`."
    )
    customer: Ref | None = Field(None, description="Name or id. Needed unless `order` is given.")
    method: records.Method | None = Field(None, description=f"For a refund: {records.METHODS}")


@tools.read(mirrors=["list_order_payments"])
async def list_order_payments(ctx: Context, args: OrderPaymentsArgs) -> Page[records.OrderPayment]:
    """Returns the payments and credit notes applied to one order, oldest first, each with the
    amount that went to this order. Voided ones are included and marked."""
    return await records.list_for_order(ctx, args.order, args)


@tools.read(mirrors=["list_payments", "get_payment"])
async def list_payments(ctx: Context, args: records.PaymentQuery) -> records.Payments:
    """How much money came in, and how much cash should be in the box? Returns payments, credit
    notes and refunds, newest first, and totals by method (received, refunded, net) for the whole
    filter, leaving out voided ones. Filters: customer, kind, method, date_from, date_to."""
    return await records.page(ctx, args)


@tools.write(mirrors=["pay_account", "pay_order"], holds=["duplicate", "unusual"])
async def record_payment(ctx: Context, args: PaymentArgs) -> Receipt:
    """Record money received. For a customer it settles their open orders, oldest due first; for
    one order it may not overpay. Returns the payment's id, its allocations to orders and what the
    customer still owes. Undo it with
    cluckwork_transition_payment."""
    return await receiving.pay(
        ctx,
        args,
        customer=args.customer,
        order=args.order,
    )


@tools.write(
    policy=ADMIN_ONLY,
    variants=[
        Variant({"kind": "credit_note"}, ADMIN_ONLY, "create_credit_note"),
        Variant({"kind": "refund"}, ADMIN_ONLY, "create_refund"),
    ],
    holds=["duplicate", "unusual"],
)
async def record_credit(ctx: Context, args: CreditArgs) -> Receipt:
    """A credit note reduces what a customer owes (returns, cracked eggs, a bad debt), by an amount
    or by lines of goods; it is not cash. A refund pays out credit that the customer holds, and
    needs an amount and a method. Returns the record, its allocations and what is now owed."""
    if args.kind == "refund":
        if args.lines or args.order:
            raise Invalid("invalid_input", "A refund takes a customer, not lines or an order.")
        return await refunds.issue(ctx, args.customer, _narrowed(args, refunds.NewRefund))
    if args.method:
        raise Invalid("invalid_input", "method: a credit note has none. Is the kind `refund`?")
    note = _narrowed(args, credit_notes.NewCreditNote)
    return await credit_notes.issue(ctx, args.customer, note)


def _narrowed(args: Input, model: type[M]) -> M:
    """The part of a tool's arguments that one service takes, checked by that service's model."""
    given = args.model_fields_set & model.model_fields.keys()
    return model.model_validate({name: getattr(args, name) for name in given})


transition_tool(
    tools,
    KINDS["payment"],
    """Void a payment, credit note or refund, which undoes its effect. They are never edited: to
    fix a wrong amount or customer, void it and record it again. Returns it with what is now owed.
    Ids are in cluckwork_list_payments.""",
    policy=ADMIN_ONLY,
)
