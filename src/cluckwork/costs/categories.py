"""The categories under which costs are reported."""

from dataclasses import dataclass

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Name, Partial, Ref, Version
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import any_of, msg
from cluckwork.core.named import NamedRecords, Status, archivable
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, from_row
from cluckwork.costs import exports
from cluckwork.db.connection import Row
from cluckwork.db.schema import costs as tables
from cluckwork.identity.farms import Starter
from cluckwork.production.supplies.catalogue import SupplyKind

STARTING_CATEGORIES: dict[str, SupplyKind | None] = {
    "Feed": "feed",
    "Birds": None,
    "Health": "medicine",
    "Packaging": "packaging",
    "Wages": None,
    "Transport": None,
    "Utilities": None,
    "Repairs": None,
    "Other": "other",
}


class CategoryFields(Partial):
    name: Name | None = Field(None, description="A unique name.")


class NewCategory(CategoryFields):
    name: Name


class CategoryPatch(CategoryFields):
    version: Version


@dataclass(slots=True)
class Category:
    id: Id
    name: str
    supply_kind: SupplyKind | None  # Supplies of this kind are reported under it.
    status: Status
    version: int


class Categories(NamedRecords[Category]):
    kind = RecordKind(
        name="expense_category",
        noun=msg("category"),
        table=tables.expense_categories,
        view=Category,
        read_scope=COSTS_READ,
        write_scope=COSTS_WRITE,
        moves=archivable(ADMIN_ONLY, ADMIN_ONLY),
        facts="name",
        exports=[exports.CATEGORIES],
        api_path="/expense-categories",
        page_path="/expenses/categories",
    )
    select = "SELECT r.* FROM expense_categories r WHERE r.farm_id = :farm"
    most = 100

    def show(self, tx: Tx, row: Row) -> Category:
        return from_row(Category, row)

    async def find(self, tx: Tx, ref: Ref) -> Row:
        """Diesel is spelt nothing like Transport, so a refusal names every category."""
        if not isinstance(ref, str):
            return await super().find(tx, ref)
        if row := await self.names.find_if_any(tx, ref):
            return row
        names = sorted(each.name for each in await self.load_all(tx) if each.status == "active")
        text = msg(
            'No category is called "{name}". Use {names}, or add it first.',
            name=ref,
            names=any_of(names),
        )
        raise Invalid("unknown_name", text)

    async def of_supplies(self, tx: Tx) -> dict[SupplyKind, Row]:
        rows = await tx.all(f"{self.select} AND r.supply_kind IS NOT NULL")
        return {row["supply_kind"]: row for row in rows}

    async def apply_move(self, tx: Tx, ref: Ref, to: str) -> Category:
        if to != "active" and (await self.find(tx, ref))["supply_kind"]:
            raise Conflict(
                "in_use",
                msg("Supplies are reported under this category, so it stays. It can be renamed."),
            )
        return await super().apply_move(tx, ref, to)


categories = Categories()

STARTER = Starter(
    lambda tx: categories.add(
        tx, [{"name": name, "supply_kind": kind} for name, kind in STARTING_CATEGORIES.items()]
    )
)
