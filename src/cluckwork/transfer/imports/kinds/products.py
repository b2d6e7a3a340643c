"""Products, with the grades, units and tax rates that an export says they need."""

from dataclasses import dataclass
from typing import Any

from cluckwork.commerce.products import ProductFields, products
from cluckwork.commerce.tax_rates import TaxPercent, tax_rates
from cluckwork.core.inputs import Name
from cluckwork.core.messages import msg
from cluckwork.core.money import Amount
from cluckwork.core.named import NamedRecords
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.production.grades import grades
from cluckwork.production.units import Eggs, units
from cluckwork.transfer.imports import named, reconciling
from cluckwork.transfer.imports.directory import Directory
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.journal import Done
from cluckwork.transfer.imports.rows import InUse
from cluckwork.transfer.reading.columns import Holds, column
from cluckwork.transfer.reading.problems import Unique, bad_cell, blaming
from cluckwork.transfer.words import usual


@dataclass(slots=True)
class ProductRow(named.NamedRow):
    id: Name | None = column(Holds.CODE, usual("product_id", "code"))
    name: Name | None = column(
        Holds.TEXT, f"name, product, {usual('product', 'name', 'description')}", required=True
    )
    price: Amount | None = column(Holds.MONEY, usual("unit_price"))
    currency: Name | None = column(Holds.TEXT, usual("currency"))
    grade: Name | None = column(Holds.TEXT, "egg grade")
    unit: Name | None = column(Holds.TEXT, usual("unit"))
    eggs_per_unit: Eggs | None = column(Holds.COUNT)
    tax_rate: Name | None = column(Holds.TEXT, diverts=("tax_percent", r"^[\d.,]+ ?%?$"))
    tax_percent: TaxPercent | None = column(Holds.PERCENT)
    status: InUse | None = column(Holds.TEXT, usual("status"))


async def _run(job: Job[ProductRow]) -> None:
    if "price" not in job.titles:
        reconciling.refuse_unread(reconciling.may_be_money(job, "hints_at_charge"))
    saving = named.Saving(job, products, ProductFields, Directory(job, products))
    rows: list[ProductRow] = await saving.open()
    names = Unique("name", msg("name"))
    for row in rows:
        with job.problems.caught(row.line):
            names.check(row.line, name_key(str(row.name)))
            await _define_measures(job, row)
            await _define_tax(job, row)
    matches = saving.match(rows)
    renaming = any(
        "name" in saving.differences(r, matches[r.line]) for r in rows if r.line in matches
    )
    ids = [each["id"] for each in matches.values()]
    await products.lock_together(job.tx, ids, renaming=renaming)
    await saving.save(rows, matches)


async def _bring(job: Job[Any], records: NamedRecords[Any], name: str, **fields: object) -> None:
    if not await records.names.find_if_any(job.tx, name):
        await Directory(job, records).add([(None, {"name": name, **fields})], "came_along")


async def _define_measures(job: Job[ProductRow], row: ProductRow) -> None:
    if row.unit and row.eggs_per_unit:
        if row.grade:
            await _bring(job, grades, row.grade)
        await _bring(job, units, row.unit, eggs=row.eggs_per_unit)
        unit = await units.find(job.tx, row.unit)
        if unit["eggs"] != row.eggs_per_unit:
            cause = msg(
                'On this farm "{unit}" holds {eggs} eggs. Change the unit first.',
                unit=unit["name"],
                eggs=unit["eggs"],
            )
            raise bad_cell("eggs_per_unit", cause)
    if row.grade:
        with blaming("grade"):
            await grades.find_active(job.tx, row.grade)


async def _define_tax(job: Job[ProductRow], row: ProductRow) -> None:
    if row.tax_percent is not None and (row.tax_percent or row.tax_rate):
        rates = await job.tx.all(f"{tax_rates.select} AND r.status = 'active' ORDER BY r.id")
        alike = (rate["name"] for rate in rates if rate["percent"] == row.tax_percent)
        row.tax_rate = row.tax_rate or next(alike, f"Tax {row.tax_percent}%")
        await _bring(job, tax_rates, row.tax_rate, percent=row.tax_percent)
    if row.tax_rate:
        with blaming("tax_rate"):
            rate = await tax_rates.find_active(job.tx, row.tax_rate)
        if row.tax_percent not in (None, rate["percent"]):
            cause = msg(
                'On this farm "{name}" is {percent}%.', name=rate["name"], percent=rate["percent"]
            )
            raise bad_cell("tax_percent", cause)


async def _undo(_: Tx, done: Done) -> None:
    await named.undo(done, products, ProductFields)
    await named.remove_unused(done, grades, units, tax_rates)


PRODUCTS = Importer(
    name="products", title=msg("Products"), rank=20, row_type=ProductRow, run=_run, undo=_undo
)
