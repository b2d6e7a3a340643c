"""Customers. Two may share a name."""

import re
from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, Field

from cluckwork.commerce import ledger, redrafting, walk_in
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_FLOW, SALES_WRITE
from cluckwork.core.data_sets import CURRENCY, DataSet
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase, Name, Partial, Ref, TermsDays, Text, Version, Whole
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
from cluckwork.core.names import Names
from cluckwork.core.paging import Listing, Page
from cluckwork.core.service import reads_by_key
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema import commerce as tables
from cluckwork.db.schema.payments import balances

MAX_STOP = 10_000
MIN_PHONE_DIGITS = 4

_SHAPE_DRAFTS = ("status", "tax_exempt")
_SELECT = f"""
    SELECT r.* FROM customers r
    WHERE r.farm_id = :farm AND r.merged_into IS NULL AND r.id <> '{walk_in.ID}'
"""
_MERGED = (
    "SELECT DISTINCT merged_into FROM customers WHERE farm_id = :farm AND merged_into IS NOT NULL"
)
_MERGED_BY_ID = f"{_MERGED} AND id = :id"
_MERGED_BY_NAME = f"{_MERGED} AND name_key = :key LIMIT 2"
_FILTERS = NAME_FILTERS | {
    "phone": "regexp_replace(r.phone, '[^0-9]', '', 'g') LIKE :phone",
    "route": "lower(r.route) = lower(:route)",
    "unmerged": f"r.merged_into IS NULL AND r.id <> '{walk_in.ID}'",
}
_NATIONAL_DIGITS = 9

CustomerFilter = Annotated[
    Ref | None, Field(validation_alias="customer_id", description="Name or id.")
]
Stop = Annotated[int, Field(ge=1, le=MAX_STOP), Whole]
Language = Annotated[str, Field(pattern="^[a-z]{2,3}(-[a-z0-9]{2,4})?$"), AnyCase]


class CustomerFields(Partial):
    name: Name | None = Field(None, description="Need not be unique.")
    phone: Text | None = Field(None, description="Phone number.")
    email: Text | None = Field(None, description="Email address.")
    address: Text | None = Field(None, description="Postal address.")
    note: Text | None = Field(None, description="Free text.")
    route: Name | None = Field(None, description="Delivery route's name.")
    stop: Stop | None = Field(None, description="Place on that route.")
    language: Language | None = Field(None, description="Of their documents, such as `es`.")
    tax_number: Text | None = Field(None, description="For their invoices.")
    tax_exempt: bool | None = Field(None, description="Charge no tax. Owner or manager only.")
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


def _phone_digits(phone: str) -> str:
    """Its last digits, which are the same with a country code, a leading zero or neither."""
    digits = re.sub("[^0-9]", "", phone)
    if len(digits) < MIN_PHONE_DIGITS:
        raise ValueError(msg("must have at least {count} digits", count=MIN_PHONE_DIGITS))
    return digits[-_NATIONAL_DIGITS:]


class CustomerQuery(NameQuery):
    phone: Annotated[Name, AfterValidator(_phone_digits)] | None = Field(
        None, description="A phone number, or part of one."
    )
    route: Name | None = Field(None, description="A delivery route's name.")

    def filters(self) -> dict[str, Any]:
        return super().filters() | {
            "phone": self.phone and f"%{self.phone}%",
            "route": self.route,
            # The walk-in account and merged customers are archived, so only that list has them.
            "unmerged": self.status == "archived",
        }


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
    route: str | None
    stop: int | None
    language: str | None
    tax_number: str | None
    tax_exempt: bool
    payment_terms_days: int | None
    credit_limit: Money | None  # Also null without the money tier.
    status: Status
    version: int


EXPORT = DataSet(
    name="customers",
    about=msg("Customers, with their contact details, terms and limits."),
    table=f"(SELECT * FROM customers WHERE merged_into IS NULL AND id <> '{walk_in.ID}')",
    columns=f"""r.id, r.name, r.phone, r.email, r.address, r.note, r.payment_terms_days,
            r.credit_limit_minor, {CURRENCY}, r.route, r.stop, r.language, r.tax_number,
            r.tax_exempt, r.status""",
    order="r.name_key, r.id",
)


class _CustomerNames(Names):
    """The id and the name of a customer who was merged away go on finding the one that was kept."""

    async def find(self, tx: Tx, ref: UUID | str, among: list[UUID] | None = None) -> Row:
        try:
            return await super().find(tx, ref, among)
        except NotFound:
            if isinstance(ref, UUID) and (kept := await tx.value(_MERGED_BY_ID, id=ref)):
                return await super().find(tx, kept, among)
            raise

    async def find_if_any(self, tx: Tx, name: str, among: list[UUID] | None = None) -> Row | None:
        if row := await super().find_if_any(tx, name, among):
            return row
        kept = await tx.all(_MERGED_BY_NAME, key=name_key(name))
        return await self.find(tx, kept[0][0], among) if len(kept) == 1 else None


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
        facts="name credit_limit payment_terms_days route stop tax_exempt",
        exports=[EXPORT],
        api_path="/customers",
        page_path="/customers",
    )
    select = _SELECT
    guarded = ("phone", "email", "address")
    distinguishing = """,
        (SELECT CAST(r.created_at AT TIME ZONE timezone AS date) FROM farms WHERE id = :farm)
            AS added_on,
        (SELECT confirmed_orders FROM balances WHERE farm_id = :farm AND customer_id = r.id)
            AS orders,
        (SELECT max(order_date) FROM orders
         WHERE farm_id = :farm AND customer_id = r.id AND status = 'confirmed' AND NOT opening)
            AS last_order_date
    """

    def __init__(self) -> None:
        super().__init__()
        self.names = _CustomerNames(self.kind.noun, "customers", _SELECT, self.distinguishing)
        self._listing = Listing(self.kind.name, _SELECT, BY_NAME, _FILTERS)

    def show(self, tx: Tx, row: Row) -> Customer:
        limit_minor = row["credit_limit_minor"] if tx.may(SALES_ACCESS) else None
        return Customer(
            id=row["id"],
            name=row["name"],
            phone=row["phone"],
            email=row["email"],
            address=row["address"],
            note=row["note"],
            route=row["route"],
            stop=row["stop"],
            language=row["language"],
            tax_number=row["tax_number"],
            tax_exempt=bool(row["tax_exempt"]),
            payment_terms_days=row["payment_terms_days"],
            credit_limit=tx.money_or_none(limit_minor),
            status=row["status"],
            version=row["version"],
        )

    async def filter_id(self, tx: Tx, ref: Ref | None) -> UUID | None:
        if isinstance(ref, UUID):
            return await tx.value(_MERGED_BY_ID, id=ref) or ref
        return await super().filter_id(tx, ref)

    async def columns(self, tx: Tx, changes: Changes, current: Row | None) -> Changes:
        terms = current["payment_terms_days"] if current else None
        if changes.get("payment_terms_days", terms) != terms:
            tx.require(ADMIN_ONLY, msg("set payment terms"))
        if "tax_exempt" in changes:
            changes["tax_exempt"] = changes["tax_exempt"] or None
            if changes["tax_exempt"] != (current["tax_exempt"] if current else None):
                tx.require(ADMIN_ONLY, msg("exempt a customer from tax"))
        if "credit_limit" in changes:
            limit = changes.pop("credit_limit")
            # Refused even if unchanged, or a worker could find the limit by guessing.
            if current or limit is not None:
                tx.require(ADMIN_ONLY, msg("set a credit limit"))
            changes["credit_limit_minor"] = tx.minor_units_or_none(limit, "credit_limit")
        return changes

    async def store(self, tx: Tx, current: Row, values: Changes, action: str) -> Row:
        if any(values.get(name, current[name]) != current[name] for name in _SHAPE_DRAFTS):
            await redrafting.request(tx)
        return await super().store(tx, current, values, action)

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
    _FILTERS,
)


@reads_by_key
async def list_names(tx: Tx, query: NameQuery) -> Page[CustomerName]:
    """The same page as `customers.page`, read from the index alone."""
    return await _NAMES.page(
        tx, query, lambda _, row: CustomerName(row["id"], row["name"]), **query.filters()
    )
