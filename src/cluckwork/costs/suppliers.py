"""Suppliers, and what the farm owes each."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.inputs import Name, Partial, Ref, TermsDays, Text, Version
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.named import NamedRecords, Status, archivable
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.costs import access, exports
from cluckwork.db.connection import Row
from cluckwork.db.schema import costs as tables

SupplierChoice = Annotated[
    Ref | None, Field(validation_alias="supplier_id", description="Name or id.")
]


class SupplierFields(Partial):
    name: Name | None = Field(None, description="A unique name.")
    phone: Text | None = Field(None, description="Phone.")
    email: Text | None = Field(None, description="Email.")
    address: Text | None = Field(None, description="Address.")
    tax_number: Text | None = Field(None, description="Tax number.")
    note: Text | None = Field(None, description="Free text.")
    payment_terms_days: TermsDays | None = Field(None, description="Days to pay a bill.")


class NewSupplier(SupplierFields):
    name: Name


class SupplierPatch(SupplierFields):
    version: Version


@dataclass(slots=True)
class Supplier:
    id: Id
    name: str
    phone: str | None
    email: str | None
    address: str | None
    tax_number: str | None
    note: str | None
    payment_terms_days: int | None
    owed: Money | None  # Negative when the farm has paid ahead. Null without `costs:read`.
    status: Status
    version: int


class Suppliers(NamedRecords[Supplier]):
    kind = RecordKind(
        name="supplier",
        noun=msg("supplier"),
        table=tables.suppliers,
        view=Supplier,
        read_scope=COSTS_READ,
        write_scope=COSTS_WRITE,
        moves=archivable(ADMIN_ONLY, ADMIN_ONLY),
        facts="name payment_terms_days",
        exports=[exports.SUPPLIERS],
        api_path="/suppliers",
        page_path="/suppliers",
    )
    select = "SELECT r.* FROM suppliers r WHERE r.farm_id = :farm"
    guarded = ("phone", "email", "address")

    def show(self, tx: Tx, row: Row) -> Supplier:
        access.require_role(tx)
        stored = {name: row[name] for name in Supplier.__dataclass_fields__ if name != "owed"}
        owed = tx.money(row["owed_minor"]) if access.sees_costs(tx) else None
        return Supplier(**stored, owed=owed)

    async def find_or_add(self, tx: Tx, ref: Ref) -> Row:
        """A first purchase names a new supplier. One that is nearly another's name is held."""
        if isinstance(ref, str) and not await self.names.find_if_any(tx, ref):
            (added,) = await self.add(tx, [{"name": ref}])
            await self.hold_lookalike(tx, added)
            return added
        return await self.find_active(tx, ref)


suppliers = Suppliers()
