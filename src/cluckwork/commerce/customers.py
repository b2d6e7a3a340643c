"""Customers. Two may share a name."""

from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_FLOW, SALES_WRITE
from cluckwork.core.data_sets import CURRENCY, DataSet
from cluckwork.core.inputs import Name, Partial, Ref, TermsDays, Text, Version
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import msg
from cluckwork.core.money import Amount, Money
from cluckwork.core.named import (
    BY_NAME,
    NAME_FILTERS,
    Changes,
    NamedRecords,
    NameQuery,
    Status,
    archivable,
)
from cluckwork.core.paging import Listing, Page
from cluckwork.core.service import reads_by_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema import commerce as tables
from cluckwork.db.schema.payments import balances

CustomerFilter = Annotated[
    Ref | None, Field(validation_alias="customer_id", description="Name or id.")
]


class CustomerFields(Partial):
    name: Name | None = Field(None, description="Need not be unique.")
    phone: Text | None = Field(None, description="Phone number.")
    email: Text | None = Field(None, description="Email address.")
    address: Text | None = Field(None, description="Postal address.")
    note: Text | None = Field(None, description="Free text.")
    payment_terms_days: TermsDays | None = Field(
        None, description="Days to pay, if not the farm's. Owner or manager only."
    )
    credit_limit: Amount | None = Field(
        None, description="The most they may owe. Owner or manager only."
    )


class NewCustomer(CustomerFields):
    name: Name


class CustomerPatch(CustomerFields):
    version: Version


@dataclass(slots=True)
class CustomerName:
    id: Id
    name: str


@dataclass(slots=True)
class Customer(CustomerName):
    phone: str | None
    email: str | None
    address: str | None
    note: str | None
    payment_terms_days: int | None
    credit_limit: Money | None  # Also null without the money tier.
    status: Status
    version: int


EXPORT = DataSet(
    name="customers",
    about=msg("Customers, with their contact details, terms and limits."),
    table="customers",
    columns=f"""r.id, r.name, r.phone, r.email, r.address, r.note, r.payment_terms_days,
            r.credit_limit_minor, {CURRENCY}, r.status""",
    order="r.name_key, r.id",
)


class Customers(NamedRecords[Customer]):
    # Deleting is for admins, because "it has been used" could tell a worker of a payment.
    kind = RecordKind(
        name="customer",
        noun=msg("customer"),
        table=tables.customers,
        view=Customer,
        readers=SALES_FLOW,
        write_scope=SALES_WRITE,
        moves=archivable(SALES_FLOW, deleters=ADMIN_ONLY),
        facts="name credit_limit payment_terms_days",
        exports=[EXPORT],
        api_path="/customers",
        page_path="/customers",
    )
    select = "SELECT r.* FROM customers r WHERE r.farm_id = :farm"
    guarded = ("phone", "email", "address")
    distinguishing = """,
        (SELECT CAST(r.created_at AT TIME ZONE timezone AS date) FROM farms WHERE id = :farm)
            AS added_on,
        (SELECT confirmed_orders FROM balances WHERE farm_id = :farm AND customer_id = r.id)
            AS orders,
        (SELECT max(order_date) FROM orders
         WHERE farm_id = :farm AND customer_id = r.id AND status = 'confirmed') AS last_order_date
    """

    def show(self, tx: Tx, row: Row) -> Customer:
        return Customer(
            row["id"],
            row["name"],
            row["phone"],
            row["email"],
            row["address"],
            row["note"],
            row["payment_terms_days"],
            tx.money_or_none(row["credit_limit_minor"]) if tx.may(SALES_ACCESS) else None,
            row["status"],
            row["version"],
        )

    async def columns(self, tx: Tx, changes: Changes, current: Row | None) -> Changes:
        terms = current["payment_terms_days"] if current else None
        if changes.get("payment_terms_days", terms) != terms:
            tx.require(ADMIN_ONLY, "set payment terms")
        if "credit_limit" in changes:
            limit = changes.pop("credit_limit")
            # Refused even if unchanged, or a worker could find the limit by guessing.
            if current or limit is not None:
                tx.require(ADMIN_ONLY, "set a credit limit")
            changes["credit_limit_minor"] = tx.minor_units_or_none(limit, "credit_limit")
        return changes

    async def after_adding(self, tx: Tx, ids: list[UUID]) -> None:
        await tx.insert(balances, [{"customer_id": id} for id in ids])

    async def apply_move(self, tx: Tx, ref: Ref, to: str) -> Customer:
        # Deleting takes the balance row too, and a sale locks that before it touches the customer.
        account = await ledger.lock(tx, (await self.find(tx, ref))["id"])
        return await super().apply_move(tx, account.customer_id, to)


customers = Customers()

_NAMES = Listing(
    "customer",
    "SELECT r.id, r.name, r.name_key FROM customers r WHERE r.farm_id = :farm",
    BY_NAME,
    NAME_FILTERS,
)


@reads_by_key
async def list_names(tx: Tx, query: NameQuery) -> Page[CustomerName]:
    """The same page as `customers.page`, read from the index alone."""
    return await _NAMES.page(
        tx, query, lambda _, row: CustomerName(row["id"], row["name"]), **query.filters()
    )
