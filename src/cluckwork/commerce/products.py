"""Products. One with a grade is eggs, and selling it draws stock."""

from dataclasses import dataclass

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Name, Partial, Ref, Version
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import msg
from cluckwork.core.money import Amount, Money
from cluckwork.core.named import Changes, NamedRecords, Status, archivable
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema import commerce as tables
from cluckwork.production.grades import grades
from cluckwork.production.units import units


class ProductFields(Partial):
    name: Name | None = Field(None, description="A unique name.")
    price: Amount | None = Field(None, description="List price for one `unit`.")
    grade: Ref | None = Field(
        None, validation_alias="grade_id", description="Name or id. With one, sales draw stock."
    )
    unit: Ref | None = Field(None, description="Such as `tray`. Needed with a grade.")


class NewProduct(ProductFields):
    name: Name


class ProductPatch(ProductFields):
    version: Version


@dataclass(slots=True)
class Product:
    id: Id
    name: str
    price: Money | None
    grade_id: Id | None
    grade: str | None
    unit: str | None
    eggs_per_unit: int | None
    status: Status
    version: int


EXPORT = DataSet(
    name="products",
    about=msg("Products and their list prices."),
    table="products",
    columns=f"""r.id, r.name, r.price_minor, {CURRENCY}, g.name AS grade, u.name AS unit,
            u.eggs AS eggs_per_unit, r.status""",
    order="r.name_key",
    joins=join("grades", "g", "r.grade_id") + join("units", "u", "r.unit_id"),
)


class Products(NamedRecords[Product]):
    kind = RecordKind(
        name="product",
        noun=msg("product"),
        table=tables.products,
        view=Product,
        readers=ANY_ROLE,
        write_scope=FARM_MANAGE,
        moves=archivable(ADMIN_ONLY, ADMIN_ONLY),
        facts="name price grade unit",
        exports=[EXPORT],
        api_path="/products",
        page_path="/settings/products",
    )
    select = """
        SELECT r.*, g.name AS grade, u.name AS unit, u.eggs AS eggs_per_unit FROM products r
        LEFT JOIN grades g ON g.farm_id = r.farm_id AND g.id = r.grade_id
        LEFT JOIN units u ON u.farm_id = r.farm_id AND u.id = r.unit_id
        WHERE r.farm_id = :farm
    """

    def show(self, tx: Tx, row: Row) -> Product:
        return Product(
            row["id"],
            row["name"],
            tx.money_or_none(row["price_minor"]),
            row["grade_id"],
            row["grade"],
            row["unit"],
            row["eggs_per_unit"],
            row["status"],
            row["version"],
        )

    async def columns(self, tx: Tx, changes: Changes, current: Row | None) -> Changes:
        if "price" in changes:
            changes["price_minor"] = tx.minor_units_or_none(changes.pop("price"), "price")
        for register in (grades, units):
            if register.kind.name in changes:
                ref = changes.pop(register.kind.name)
                changes[f"{register.kind.name}_id"] = (
                    ref and (await register.find_active(tx, ref))["id"]
                )
        product = dict(current or {}) | changes
        if product.get("grade_id") and not product.get("unit_id"):
            raise Invalid(
                "unit_required", "unit: a product with a grade needs the unit that it is sold in."
            )
        return changes


products = Products()
