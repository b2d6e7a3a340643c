"""What a payment to a supplier looks like, and reading them."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.payments.records import Method
from cluckwork.core.inputs import Dates
from cluckwork.core.kinds import name_in
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.costs import access
from cluckwork.costs.expenses.records import Status
from cluckwork.costs.suppliers import SupplierChoice, suppliers
from cluckwork.db.connection import Row

NOUN = msg("payment to a supplier")

_PAYMENTS = f"""
    SELECT r.*, {name_in("suppliers", "supplier_id")} AS supplier,
           {name_in("money_accounts", "account_id")} AS account
    FROM supplier_payments r WHERE r.farm_id = :farm
"""
_LISTING = Listing(
    "supplier payments",
    _PAYMENTS,
    {"r.payment_date": date, "r.id": UUID},
    {
        "supplier": "r.supplier_id = :supplier",
        "expense": "r.expense_id = :expense",
        "date_from": "r.payment_date >= :date_from",
        "date_to": "r.payment_date <= :date_to",
    },
    descending=True,
)


class PaymentQuery(Dates, PageQuery):
    supplier: SupplierChoice = None
    expense: UUID | None = Field(
        None, validation_alias="expense_id", description="Only those that name this bill."
    )


@dataclass(slots=True)
class SupplierPayment:
    id: Id
    date: date
    supplier_id: Id | None
    supplier: str | None
    expense_id: Id | None  # The bill that was named, if any.
    amount: Money
    method: Method
    account: str
    status: Status
    reference: str | None
    note: str | None
    void_reason: str | None


def show(tx: Tx, row: Row) -> SupplierPayment:
    return SupplierPayment(
        id=row["id"],
        date=row["payment_date"],
        supplier_id=row["supplier_id"],
        supplier=row["supplier"],
        expense_id=row["expense_id"],
        amount=tx.money(row["amount_minor"]),
        method=row["method"],
        account=row["account"],
        status=row["status"],
        reference=row["reference"],
        note=row["note"],
        void_reason=row["void_reason"],
    )


async def load_all(tx: Tx, ids: list[UUID]) -> list[SupplierPayment]:
    access.require_role(tx)
    rows = await tx.each_by_id(f"{_PAYMENTS} AND r.id = ANY(:ids)", ids, NOUN)
    return [show(tx, row) for row in rows]


async def load(tx: Tx, id: UUID) -> SupplierPayment:
    return (await load_all(tx, [id]))[0]


get = reads(load)


@reads
async def page(tx: Tx, query: PaymentQuery) -> Page[SupplierPayment]:
    """Newest first, voided ones included."""
    access.require_role(tx)
    filters = query.model_dump(include={"expense", "date_from", "date_to"})
    supplier = await suppliers.filter_id(tx, query.supplier)
    return await _LISTING.page(tx, query, show, supplier=supplier, **filters)
