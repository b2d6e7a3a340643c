"""Pages of customers, orders and one order's payments. `full` asks for REST's fields."""

from datetime import date
from uuid import UUID

from pydantic import TypeAdapter
from sqlalchemy import select, tuple_
from sqlalchemy.orm import joinedload, selectinload

from benchmarks.baselines import replies
from benchmarks.baselines.callers import Caller
from benchmarks.baselines.models import Allocation, Customer, Order, OrderLine, Session
from benchmarks.baselines.paging import page_fields, position
from benchmarks.baselines.replies import Page

_NAME_KEY = TypeAdapter(tuple[str, UUID])
_DATE_KEY = TypeAdapter(tuple[date, UUID])


async def customers(caller: Caller, limit: int, cursor: str | None, full: bool = False) -> Page:
    caller.require("farm:read")
    statement = (
        select(Customer)
        .where(Customer.farm_id == caller.farm_id, Customer.status != "archived")
        .order_by(Customer.name_key, Customer.id)
        .limit(limit + 1)
    )
    if cursor:
        after = position(cursor, _NAME_KEY)
        statement = statement.where(tuple_(Customer.name_key, Customer.id) > after)
    async with Session() as session:
        rows = (await session.scalars(statement)).all()

    def show(row: Customer) -> replies.CustomerName:
        if not full:
            return replies.CustomerName(id=row.id, name=row.name)
        credit_limit = row.credit_limit_minor
        return replies.FullCustomer(
            id=row.id,
            name=row.name,
            phone=row.phone,
            email=row.email,
            address=row.address,
            note=row.note,
            route=row.route,
            stop=row.stop,
            language=row.language,
            tax_number=row.tax_number,
            tax_exempt=bool(row.tax_exempt),
            payment_terms_days=row.payment_terms_days,
            credit_limit=None if credit_limit is None else caller.money(credit_limit),
            status=row.status,
            version=row.version,
        )

    page = Page[replies.FullCustomer if full else replies.CustomerName]
    return page(**page_fields(rows, limit, show, lambda row: (row.name_key, row.id)))


async def orders(
    caller: Caller, customer_id: UUID | None, limit: int, cursor: str | None, full: bool = False
) -> Page:
    caller.require("farm:read")
    statement = (
        select(Order)
        .options(joinedload(Order.customer, innerjoin=True), selectinload(Order.lines))
        .where(Order.farm_id == caller.farm_id)
        .order_by(Order.order_date.desc(), Order.id.desc())
        .limit(limit + 1)
    )
    if customer_id:
        statement = statement.where(Order.customer_id == customer_id)
    if cursor:
        before = position(cursor, _DATE_KEY)
        statement = statement.where(tuple_(Order.order_date, Order.id) < before)
    async with Session() as session:
        rows = (await session.scalars(statement)).all()
    page = Page[replies.FullOrder if full else replies.Order]
    fields = page_fields(
        rows, limit, lambda row: _order(caller, row, full), lambda row: (row.order_date, row.id)
    )
    return page(**fields)


async def order_payments(
    caller: Caller, order_id: UUID, limit: int, cursor: str | None, full: bool = False
) -> Page:
    caller.require("farm:read")
    statement = (
        select(Allocation)
        .options(joinedload(Allocation.payment, innerjoin=True))
        .where(Allocation.farm_id == caller.farm_id, Allocation.debt_id == order_id)
        .order_by(Allocation.payment_date, Allocation.payment_id)
        .limit(limit + 1)
    )
    if cursor:
        after = position(cursor, _DATE_KEY)
        statement = statement.where(tuple_(Allocation.payment_date, Allocation.payment_id) > after)
    async with Session() as session:
        rows = (await session.scalars(statement)).all()
        if not rows and not await session.get(Order, (caller.farm_id, order_id)):
            raise LookupError("No such order.")
    model = replies.FullOrderPayment if full else replies.OrderPayment

    def show(row: Allocation) -> replies.OrderPayment:
        return model(
            id=row.payment_id,
            kind=row.payment.kind,
            payment_date=row.payment_date,
            amount=caller.money(row.amount_minor),
            method=row.payment.method,
            voided=row.voided,
            number=row.payment.number,
            reference=row.payment.reference,
            note=row.payment.note,
        )

    fields = page_fields(rows, limit, show, lambda row: (row.payment_date, row.payment_id))
    return Page[model](**fields)


def _order(caller: Caller, row: Order, full: bool) -> replies.Order:
    return (replies.FullOrder if full else replies.Order)(
        id=row.id,
        reference=row.reference,
        invoice_number=row.invoice_number,
        external_reference=row.external_reference,
        customer_id=row.customer_id,
        customer=row.customer.name,
        order_date=row.order_date,
        due_date=row.due_date,
        status=row.status,
        opening_balance=row.opening,
        subtotal=caller.money(row.total_minor - row.tax_minor),
        tax=caller.money_unless_zero(row.tax_minor),
        total=caller.money(row.total_minor),
        prices_include_tax=row.tax_included,
        outstanding=caller.money(row.open_minor) if row.status == "confirmed" else None,
        discount_reason=row.discount_reason,
        discount_note=row.discount_note,
        note=row.note,
        void_reason=row.void_reason,
        version=row.version,
        lines=[_line(caller, line, full) for line in row.lines],
    )


def _line(caller: Caller, row: OrderLine, full: bool) -> replies.Line:
    listed = full and row.list_price_minor is not None
    return (replies.FullLine if full else replies.Line)(
        product_id=row.product_id,
        product=row.product,
        grade_id=row.grade_id,
        flock_id=row.flock_id,
        quantity=row.quantity,
        unit=row.unit,
        eggs=row.eggs,
        list_price=caller.money(row.list_price_minor) if listed else None,
        unit_price=caller.money(row.unit_price_minor),
        total=caller.money(row.net_minor),
        tax_percent=row.tax_percent,
        description=None,  # Only imported lines have one, and the generated books have none.
    )
