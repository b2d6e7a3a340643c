"""Products. One with a grade is eggs, and selling it draws stock."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from pydantic import Field

from cluckwork.commerce import prices, redrafting
from cluckwork.commerce.tax_rates import tax_rates
from cluckwork.core import holds
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Name, Partial, Ref, Version
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.money import Amount, Money
from cluckwork.core.named import Changes, NamedRecords, Status, archivable
from cluckwork.core.text import name_key, singulars
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema import commerce as tables
from cluckwork.production.grades import grades
from cluckwork.production.units import units

_PRICE_TODAY = prices.list_price_on(":today")
_JOINS = (
    join("grades", "g", "r.grade_id")
    + join("units", "u", "r.unit_id")
    + join("tax_rates", "t", "r.tax_rate_id")
)
_SELECT = f"""
    SELECT r.id, r.name, r.name_key, r.status, r.version, r.created_at,
           {_PRICE_TODAY} AS price_minor, r.grade_id, g.name AS grade, r.unit_id, r.own_unit,
           coalesce(u.name, r.own_unit) AS unit, u.eggs AS eggs_per_unit,
           r.tax_rate_id, t.name AS tax_rate, t.percent AS tax_percent
    FROM products r {_JOINS} WHERE r.farm_id = :farm
"""
_OF_GRADE = f"{_SELECT} AND g.name_key = :key AND r.status = 'active' LIMIT 2"
_SOLD = "SELECT true FROM order_lines WHERE farm_id = :farm AND product_id = :id LIMIT 1"
_EGG_WORDS = {"egg", "eggs"}


class ProductFields(Partial):
    name: Name | None = Field(None, description="A unique name.")
    price: Amount | None = Field(None, description="List price for one `unit`, from today.")
    grade: Ref | None = Field(
        None, validation_alias="grade_id", description="Name or id. With one, sales draw stock."
    )
    unit: Ref | None = Field(
        None, description="Needed with a grade, such as `tray`. Other goods: any, such as `tonne`."
    )
    tax_rate: Ref | None = Field(None, validation_alias="tax_rate_id", description="Name or id.")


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
    tax_rate: str | None
    tax_percent: float | None
    status: Status
    version: int


EXPORT = DataSet(
    name="products",
    about=msg("Products and their list prices."),
    table="products",
    columns=f"""r.id, r.name, {_PRICE_TODAY} AS price_minor, {CURRENCY}, g.name AS grade,
            coalesce(u.name, r.own_unit) AS unit, u.eggs AS eggs_per_unit, t.name AS tax_rate,
            t.percent AS tax_percent, r.status""",
    order="r.name_key",
    joins=_JOINS,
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
        facts="name price grade unit tax_rate",
        exports=[EXPORT, prices.EXPORT],
        api_path="/products",
        page_path="/settings/products",
    )
    select = _SELECT

    def show(self, tx: Tx, row: Row) -> Product:
        return Product(
            id=row["id"],
            name=row["name"],
            price=tx.money_or_none(row["price_minor"]),
            grade_id=row["grade_id"],
            grade=row["grade"],
            unit=row["unit"],
            eggs_per_unit=row["eggs_per_unit"],
            tax_rate=row["tax_rate"],
            tax_percent=None if row["tax_percent"] is None else float(row["tax_percent"]),
            status=row["status"],
            version=row["version"],
        )

    async def find(self, tx: Tx, ref: Ref) -> Row:
        """A grade's name finds its only product."""
        if isinstance(ref, str):
            if named := await self.names.find_if_any(tx, ref):
                return named
            if len(of_grade := await tx.all(_OF_GRADE, key=name_key(ref))) == 1:
                return of_grade[0]
        return await super().find(tx, ref)

    async def columns(self, tx: Tx, changes: Changes, current: Row | None) -> Changes:
        if "price" in changes:
            changes["price_minor"] = tx.minor_units_or_none(changes.pop("price"), "price")
        for records in (grades, tax_rates):
            if (name := records.kind.name) in changes:
                ref = changes.pop(name)
                changes[f"{name}_id"] = ref and (await records.find_active(tx, ref))["id"]
        graded = (dict(current or {}) | changes).get("grade_id")
        if "unit" in changes:
            changes |= await _unit_columns(tx, changes.pop("unit"), bool(graded))
        if graded and not (dict(current or {}) | changes).get("unit_id"):
            raise Invalid(
                "unit_required",
                msg(
                    "{field}: a product with a grade needs the unit that it is sold in.",
                    field=FieldName("unit"),
                ),
            )
        return changes

    async def store(self, tx: Tx, current: Row, values: Changes, action: str) -> Row:
        """A new list price starts today, so a sale that is entered late gets its own day's."""
        await redrafting.request(tx)
        values, was = dict(values), current["price_minor"]
        price_minor = values.pop("price_minor", was)
        unit_columns = [name for name in ("unit_id", "own_unit") if current[name]]
        new_unit = any(values.get(name, current[name]) != current[name] for name in unit_columns)
        if price_minor == was and not new_unit:
            return await super().store(tx, current, values, action)
        if new_unit:
            await _refuse_if_priced_ahead(tx, current)
        else:
            hold_list_price(tx, current["name"], price_minor, was)
        if new_unit or None in (was, price_minor) or await _being_set_up(tx, current):
            await prices.restart(tx, current["id"], price_minor)
        else:
            await prices.store(tx, [prices.Price(current["id"], None, tx.today, price_minor)])
        row = await super().store(tx, current, values, action)
        if row is current:
            await tx.update(self.table, current["id"], {})
            row = await self.find(tx, current["id"])
            tx.audit(self.kind.name, row["id"], action, self.show(tx, current), self.show(tx, row))
        return row

    async def hold_lookalike(self, tx: Tx, added: Row, *, namesake_meant: bool = False) -> None:
        await super().hold_lookalike(tx, added, namesake_meant=namesake_meant)
        if not tx.holds_unusual or added["grade_id"]:
            return
        words = [word for word in added["name_key"].split() if word not in _EGG_WORDS]
        if words and (grade := await grades.names.find_if_any(tx, " ".join(words))):
            tx.hold(
                msg(
                    'The new product "{name}" is named like the grade {grade} but has no grade, '
                    "so selling it would take no eggs from stock. Give it the grade, or change "
                    "the product that already has it.",
                    name=added["name"],
                    grade=grade["name"],
                )
            )


products = Products()


def hold_list_price(tx: Tx, product: str, price_minor: int | None, before: int | None) -> None:
    if price_minor is not None and before and holds.far_from(price_minor, before):
        tx.hold(
            msg(
                'The price of "{product}" would go from {before} to {price}.',
                product=product,
                before=tx.money(before),
                price=tx.money(price_minor),
            )
        )


async def _unit_columns(tx: Tx, ref: Ref | None, graded: bool) -> Changes:
    """Goods with no grade may have a unit of their own, which is any name that counts no eggs."""
    if ref is None:
        return {"unit_id": None, "own_unit": None}
    if isinstance(ref, str) and not graded:
        of_eggs = {name_key(unit.name) for unit in await units.load_all(tx)}
        if of_eggs.isdisjoint(singulars(ref)):
            return {"unit_id": None, "own_unit": ref}
    return {"unit_id": (await units.find_active(tx, ref))["id"], "own_unit": None}


async def _being_set_up(tx: Tx, product: Row) -> bool:
    """The price of a product added today and never ordered was a slip, not an earlier price."""
    added_on = product["created_at"].astimezone(ZoneInfo(tx.farm.timezone)).date()
    if added_on != tx.today or await prices.any_dated(tx, product["id"]):
        return False
    return not await tx.value(_SOLD, id=product["id"])


async def _refuse_if_priced_ahead(tx: Tx, product: Row) -> None:
    if await prices.any_beside_list(tx, product["id"]):
        raise Conflict(
            "has_prices",
            msg(
                '"{product}" has customers\' or future prices for one {unit}. Remove those first, '
                "or add another product for the new unit.",
                product=product["name"],
                unit=product["unit"],
            ),
        )
