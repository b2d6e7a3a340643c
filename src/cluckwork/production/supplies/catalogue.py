"""The supplies that a farm keeps, each with the units in which it is counted."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, COSTS_WRITE
from cluckwork.core.data_sets import DataSet
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import MAX_COUNT, AnyCase, Input, Name, Partial, Ref, Version
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import FieldName, any_of, msg
from cluckwork.core.named import Changes, NamedRecords, Status, archivable
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema import costs as tables
from cluckwork.production.supplies import measures
from cluckwork.production.supplies.measures import GivenQuantity, Pack, ShownQuantity

MAX_PACKS = 5

SupplyKind = Annotated[Literal["feed", "packaging", "medicine", "other"], AnyCase]


class NewPack(Input):
    name: Name = Field(description="Such as bag.")
    size: GivenQuantity = Field(description="In `unit`.")


class SupplyFields(Partial):
    name: Name | None = Field(None, description="A unique name.")
    kind: SupplyKind | None = Field(None, description="`feed`, `packaging`, `medicine` or `other`.")
    unit: Name | None = Field(None, description="Counted in, such as kg. Cannot change.")
    packs: Annotated[list[NewPack], Field(max_length=MAX_PACKS)] | None = Field(
        None, description="Its other units."
    )
    kg_per_unit: GivenQuantity | None = Field(None, description="If `unit` is not a weight.")


class NewSupply(SupplyFields):
    name: Name
    kind: SupplyKind
    unit: Name


class SupplyPatch(SupplyFields):
    version: Version


class SupplyQuantity(Input):
    supply: Ref = Field(validation_alias="supply_id", description="Name or id.")
    quantity: GivenQuantity = Field(description="Of `unit`.")
    unit: Name | None = Field(None, description="Default: the supply's.")


@dataclass(slots=True)
class Supply:
    id: Id
    name: str
    kind: SupplyKind
    unit: str
    packs: list[Pack]
    kg_per_unit: ShownQuantity | None
    status: Status
    version: int


EXPORT = DataSet(
    name="supplies",
    about=msg("Feed, packaging and medicine, with their units."),
    table="supplies",
    columns="r.id, r.name, r.kind, r.unit, r.kg_per_unit, CAST(r.packs AS text) AS packs, r.status",
    order="r.name_key, r.id",
)


class Supplies(NamedRecords[Supply]):
    kind = RecordKind(
        name="supply",
        noun=msg("supply"),
        table=tables.supplies,
        view=Supply,
        readers=ANY_ROLE,
        write_scope=COSTS_WRITE,
        moves=archivable(ADMIN_ONLY, ADMIN_ONLY),
        facts="name unit",
        exports=[EXPORT],
        api_path="/supplies",
        page_path="/supplies",
    )
    select = "SELECT r.* FROM supplies r WHERE r.farm_id = :farm"
    required = ("name", "kind", "unit")

    def show(self, tx: Tx, row: Row) -> Supply:
        return Supply(
            id=row["id"],
            name=row["name"],
            kind=row["kind"],
            unit=row["unit"],
            packs=[Pack(each["name"], Decimal(each["size"])) for each in row["packs"]],
            kg_per_unit=row["kg_per_unit"],
            status=row["status"],
            version=row["version"],
        )

    async def columns(self, tx: Tx, changes: Changes, current: Row | None) -> Changes:
        unit = current["unit"] if current else changes["unit"]
        if name_key(changes.get("unit", unit)) != name_key(unit):
            raise Invalid(
                "fixed",
                msg(
                    "This supply is counted in {unit}, which cannot change. "
                    "Give it a pack of the other unit, or add another supply.",
                    unit=unit,
                ),
            )
        if weight := measures.kilograms_in(unit):
            if changes.get("kg_per_unit") not in (None, weight):
                text = msg(
                    "{field}: {unit} is a weight already. Describe a bag as a pack.",
                    field=FieldName("kg_per_unit"),
                    unit=unit,
                )
                raise Invalid("invalid_input", text)
            changes["kg_per_unit"] = weight
        if current is None or "packs" in changes:
            packs = changes.get("packs") or []
            if len({name_key(unit), *(name_key(each.name) for each in packs)}) <= len(packs):
                text = msg("{field}: give each unit once.", field=FieldName("packs"))
                raise Invalid("invalid_input", text)
            changes["packs"] = [{"name": each.name, "size": str(each.size)} for each in packs]
        return changes

    async def measure(
        self, tx: Tx, given: SupplyQuantity, in_use: frozenset[UUID] = frozenset()
    ) -> tuple[Supply, Decimal]:
        """The supply, and the quantity in its own unit. An archived one must be `in_use`."""
        row = await self.find(tx, given.supply)
        supply = self.show(tx, row if row["id"] in in_use else self.refuse_archived(row))
        unit = given.unit or supply.unit
        size = measures.size_of(unit, supply.unit, supply.kg_per_unit, supply.packs)
        if size is None:
            raise Invalid(
                "unknown_unit",
                msg(
                    '"{name}" is counted in {units}. To use "{unit}", an owner or manager first '
                    "adds it to the supply's packs, with its size.",
                    name=supply.name,
                    units=any_of([supply.unit, *(each.name for each in supply.packs)]),
                    unit=unit,
                ),
            )
        quantity = measures.converted(given.quantity, size)
        if not 0 < quantity <= MAX_COUNT:
            raise Invalid(
                "invalid_input",
                msg(
                    "{field}: must come to more than nothing and at most {most} {unit}.",
                    field=FieldName("quantity"),
                    most=MAX_COUNT,
                    unit=supply.unit,
                ),
            )
        return supply, quantity


supplies = Supplies()
