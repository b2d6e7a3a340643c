"""The units in which eggs are counted and sold."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import MAX_COUNT, Name, Partial, Ref, Version, Whole
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import msg
from cluckwork.core.named import Changes, NamedRecords, Status, archivable
from cluckwork.core.text import name_key, singulars
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, from_row
from cluckwork.db.connection import Row
from cluckwork.db.schema import production as tables
from cluckwork.production import exports

STARTING_UNITS = {"egg": 1, "dozen": 12, "tray": 30, "case": 360}

Eggs = Annotated[int, Field(ge=1, le=1_000_000), Whole]
UnitChoice = Annotated[Ref | None, Field(description="Such as tray. Default: eggs.")]


class UnitFields(Partial):
    name: Name | None = Field(None, description="A unique name.")
    eggs: Eggs | None = Field(None, description="Eggs in one. Past records keep the old number.")


class NewUnit(UnitFields):
    name: Name
    eggs: Eggs


class UnitPatch(UnitFields):
    version: Version


@dataclass(slots=True)
class Unit:
    id: Id
    name: str
    eggs: int
    status: Status
    version: int


@dataclass(slots=True)
class Measure:
    quantity: int
    unit: str
    eggs: int


class Units(NamedRecords[Unit]):
    kind = RecordKind(
        name="unit",
        noun=msg("unit"),
        table=tables.units,
        view=Unit,
        readers=ANY_ROLE,
        write_scope=FARM_MANAGE,
        moves=archivable(ADMIN_ONLY, ADMIN_ONLY),
        facts="name eggs",
        exports=[exports.UNITS],
        api_path="/units",
        page_path="/settings/units",
    )
    select = "SELECT r.* FROM units r WHERE r.farm_id = :farm"
    required = ("name", "eggs")
    most = 50

    def show(self, tx: Tx, row: Row) -> Unit:
        return from_row(Unit, row)

    async def columns(self, tx: Tx, changes: Changes, current: Row | None) -> Changes:
        unit = dict(current or {}) | changes
        was_egg = current is not None and current["name_key"] == "egg" and current["eggs"] == 1
        if unit["eggs"] != 1 and (was_egg or name_key(unit["name"]) in ("egg", "eggs")):
            raise Invalid(
                "invalid_input",
                msg(
                    'The unit "egg" is always one egg. Add a unit of another name for {eggs} eggs.',
                    eggs=unit["eggs"],
                ),
            )
        return changes

    async def find_spoken(self, tx: Tx, ref: Ref) -> Row:
        """The unit of a count, where people say "trays" or "boxes". An exact name comes first."""
        if isinstance(ref, str):
            for name in singulars(ref):
                if row := await self.names.find_if_any(tx, name):
                    return row
        return await self.find(tx, ref)

    async def find_active(self, tx: Tx, ref: Ref) -> Row:
        return self.refuse_archived(await self.find_spoken(tx, ref))

    async def measure(self, tx: Tx, ref: Ref | None) -> tuple[str, int]:
        """A unit's name and its eggs. With no unit, a count is in single eggs."""
        if ref is None:
            return "egg", 1
        unit = await self.find_active(tx, ref)
        return unit["name"], unit["eggs"]

    async def count(self, tx: Tx, quantity: int, ref: Ref | None) -> Measure:
        unit, size = await self.measure(tx, ref)
        if quantity * size > MAX_COUNT:
            raise Invalid(
                "invalid_input",
                msg("That is more than {most} eggs. Check the unit.", most=MAX_COUNT),
            )
        return Measure(quantity, unit, quantity * size)


units = Units()
