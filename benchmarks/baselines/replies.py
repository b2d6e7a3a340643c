"""The same fields as Cluckwork's replies. A `Full` model adds what only REST returns."""

from datetime import date
from typing import Generic, TypeVar
from uuid import UUID

from pydantic import BaseModel

T = TypeVar("T")


class Money(BaseModel):
    amount: str
    currency: str


class Page(BaseModel, Generic[T]):
    items: list[T]
    complete: bool
    next_cursor: str | None


class CustomerName(BaseModel):
    id: UUID
    name: str


class FullCustomer(CustomerName):
    phone: str | None
    email: str | None
    address: str | None
    note: str | None
    route: str | None
    stop: int | None
    language: str | None
    tax_number: str | None
    tax_exempt: bool
    payment_terms_days: int | None
    credit_limit: Money | None
    status: str
    version: int


class Line(BaseModel):
    product_id: UUID | None
    product: str
    quantity: int
    unit: str | None
    eggs: int | None
    unit_price: Money
    total: Money


class FullLine(Line):
    grade_id: UUID | None
    flock_id: UUID | None
    list_price: Money | None
    tax_percent: float | None
    description: str | None


class Order(BaseModel):
    id: UUID
    reference: str
    invoice_number: str | None
    customer_id: UUID
    customer: str
    order_date: date
    due_date: date
    status: str
    opening_balance: bool
    subtotal: Money
    tax: Money | None
    total: Money
    outstanding: Money | None
    discount_reason: str | None
    version: int
    lines: list[Line]


class FullOrder(Order):
    external_reference: str | None
    discount_note: str | None
    note: str | None
    void_reason: str | None
    prices_include_tax: bool
    tax_by_rate: list[Money] = []  # The books have no tax rates.
    lines: list[FullLine]


class OrderPayment(BaseModel):
    id: UUID
    kind: str
    payment_date: date
    amount: Money
    method: str | None
    voided: bool
    number: str | None


class FullOrderPayment(OrderPayment):
    reference: str | None
    note: str | None


class Balance(BaseModel):
    customer_id: UUID
    customer: str
    confirmed_total: Money
    paid: Money
    credited: Money
    refunded: Money
    outstanding: Money
    brought_forward: Money | None
    returned: Money | None
    written_off: Money | None


class Buckets(BaseModel):
    not_due: Money
    days_1_30: Money
    days_31_60: Money
    days_61_90: Money
    days_over_90: Money
    credit: Money
    outstanding: Money
    overdue: Money
    oldest_days_overdue: int


class CustomerAging(Buckets):
    customer_id: UUID
    customer: str


class Aging(Page[CustomerAging]):
    as_of: date
    totals: Buckets


class Applied(BaseModel):
    order_id: UUID
    reference: str
    amount: Money
    outstanding: Money
    invoice_number: str | None


class Receipt(BaseModel):
    id: UUID
    kind: str
    customer_id: UUID
    customer: str
    payment_date: date
    amount: Money
    method: str
    status: str
    voided: bool
    order_id: UUID | None
    number: str | None = None
    tax: Money | None = None
    returned_on: date | None = None
    allocations: list[Applied]
    allocation_count: int
    customer_outstanding: Money
    customer_credit: Money
    replayed: bool = False
    dry_run: bool = False
