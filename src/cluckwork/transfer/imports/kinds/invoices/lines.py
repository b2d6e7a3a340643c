"""An invoice's rows as the lines of an order."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from operator import attrgetter
from typing import Any

from cluckwork.commerce import amounts, prices
from cluckwork.commerce.orders.lines import EXTRAS, NO_PRODUCT, QUANTITY_PLACES, Line
from cluckwork.commerce.orders.pricing import line_of
from cluckwork.commerce.products import products
from cluckwork.commerce.tax_rates import tax_rates
from cluckwork.core.inputs import MAX_COUNT
from cluckwork.core.messages import msg
from cluckwork.core.text import clean_text, name_key
from cluckwork.db.connection import Row
from cluckwork.production.units import units
from cluckwork.transfer.imports.directory import Directory, Mention
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.imports.kinds.invoices.documents import Document
from cluckwork.transfer.imports.kinds.invoices.ways import Way
from cluckwork.transfer.reading.problems import bad_cell, blaming

MAX_LABEL = 60  # A longer description is prose, and goes in the order's note.
_FINER_PLACES = 4
_MAX_REMEMBERED = 10_000
_LINE_CELLS = attrgetter(
    *("product_id", "product", "description", "quantity"),
    *("unit", "eggs_per_unit", "unit_price", "tax_percent"),
)


def packed(way: Way) -> tuple[int, ...]:
    """The net and the tax of each line. One that takes money off is spread over the rest."""
    nets, taxes = [*way.nets, *way.extras], [*way.taxes, 0, 0]
    if min(nets) < 0 <= sum(nets):
        nets = amounts.apportion(sum(nets), [max(net, 0) for net in nets])
    if min(taxes) < 0 <= sum(taxes):
        taxes = amounts.apportion(sum(taxes), [max(tax, 0) for tax in taxes])
    if min(*nets, *taxes) < 0:
        raise bad_cell("tax", msg("The tax is negative, or more than the invoice's whole amount."))
    return tuple(chain.from_iterable(zip(nets, taxes, strict=True)))


def label_of(row: InvoiceRow) -> str | None:
    text = " ".join(clean_text(row.description or "").split())
    return text if 0 < len(text) <= MAX_LABEL else None


class Catalogue:
    """The products, units and tax rates that a file's lines name."""

    def __init__(self, job: Job[InvoiceRow]) -> None:
        self._job, self._tx = job, job.tx
        self._products = Directory(job, products, loosely="product" not in job.titles)
        self._units: dict[str, dict[str, Any]] = {}
        self._rates: dict[Decimal, amounts.Rate] = {}
        self._made: dict[object, Line] = {}  # Most lines of a long file are repeats.

    async def load(self, documents: Sequence[Document]) -> None:
        rows = (row for document in documents for row in document.rows)
        await self._products.load(map(self._mention, rows))
        for unit in await units.load_all(self._tx):
            self._units.setdefault(
                name_key(f"{unit.name}s"), {"name": unit.name, "eggs": unit.eggs}
            )
            self._units[name_key(unit.name)] = {"name": unit.name, "eggs": unit.eggs}
        for rate in await self._tx.all(f"{tax_rates.select} ORDER BY r.status, r.id"):
            self._rates.setdefault(rate["percent"], amounts.Rate(rate["id"], rate["percent"]))

    async def add_missing(self, documents: Sequence[Document]) -> None:
        """A description alone makes no product."""
        rows = (r for each in documents for r in each.rows if r.product or r.product_id)
        firsts = {(row.product_id, row.product, row.description): row for row in reversed([*rows])}
        await self._products.add_missing(
            (self._mention(r), r.line) for r in sorted(firsts.values(), key=attrgetter("line"))
        )

    async def fill_in_prices(self, documents: Sequence[Document]) -> None:
        """A line with neither a price nor an amount takes the price of its own day."""
        wanted = []
        for each in documents:
            for row in each.rows:
                if row.unit_price is None and row.figure is None and row.quantity:
                    with self._job.problems.caught(row.line, "product"):
                        product = self._products.find(self._mention(row))
                        wanted += [(each, row, product)] if product and each.head.date else []
        async for batch in self._job.batches(wanted, counted=False):
            days: list[Any] = [(p["id"], each.customer_id, each.head.date) for each, _, p in batch]
            for (_, row, product), applied in zip(
                batch, await prices.on(self._tx, days), strict=True
            ):
                with self._job.problems.caught(row.line, "unit_price"):
                    priced = dict(product) | {"price_minor": applied.price_minor}
                    line = line_of(priced, 1, self._unit(row, product))
                    row.unit_price = Decimal(self._tx.money(line.unit_price_minor).amount)

    async def lines(self, document: Document) -> list[Line]:
        nets, taxes, lines = document.lines[::2], document.lines[1::2], []
        for row, net, tax in zip(document.rows, nets, taxes, strict=False):
            # A row of prose, or a discount that has been spread, is no line.
            if not (net or tax or (row.quantity or 0) > 0 <= (row.unit_price or row.figure or 0)):
                continue
            if (key := (_LINE_CELLS(row), net, tax)) not in self._made:
                if len(self._made) >= _MAX_REMEMBERED:
                    self._made.clear()
                with self._job.problems.caught(row.line):
                    self._made[key] = await self._line(row, amounts.Amounts(net, tax))
            if line := self._made.get(key):
                lines.append(line)
        for name, net in zip(EXTRAS, nets[-2:], strict=True):
            if net:
                lines.append(Line(product=name, quantity=1, unit_price_minor=net))
        return lines or [Line(product=NO_PRODUCT, quantity=1, unit_price_minor=0)]

    async def _line(self, row: InvoiceRow, stated: amounts.Amounts) -> Line:
        quantity = round(abs(row.quantity or Decimal(1)), QUANTITY_PLACES)
        if not 0 < quantity <= MAX_COUNT:
            raise bad_cell("quantity", msg("It must be from 0.001 to {most}.", most=MAX_COUNT))
        count = int(quantity) if quantity == int(quantity) else quantity.normalize()
        price: amounts.Number = abs(row.unit_price or Decimal(0)).scaleb(
            self._tx.farm.currency.digits
        )
        if amounts.extended(count, price) != stated.net_minor:  # What one really came to.
            price = round(stated.net_minor / quantity, _FINER_PLACES).normalize()
        price = int(price) if price == int(price) else price
        with blaming("product"):
            named = row.product or row.product_id
            mention = self._mention(row)
            product = (
                await self._products.require(mention) if named else self._products.find(mention)
            )
        if product is None:
            line = Line(product=label_of(row) or NO_PRODUCT, quantity=count, unit_price_minor=price)
        else:
            line = line_of(product, count, self._unit(row, product), price)
        if row.unit and not line.eggs_per_unit:  # The row's own unit is kept as it stands.
            known = self._units.get(name_key(row.unit), {"name": row.unit, "eggs": None})
            line = replace(
                line, unit=known["name"], eggs_per_unit=row.eggs_per_unit or known["eggs"]
            )
        if (
            stated.tax_minor
            or row.tax_percent is not None
            or amounts.extended(count, price) != stated.net_minor
        ):
            line = replace(line, stated=stated, rate=self._rate(row, stated))
        return line

    def _mention(self, row: InvoiceRow) -> Mention:
        return Mention(row.product_id, row.product or (row.description and label_of(row)))

    def _unit(self, row: InvoiceRow, product: Row) -> dict[str, Any] | None:
        if not (row.unit and product["eggs_per_unit"]):
            return None
        known = self._units.get(name_key(row.unit), {"name": row.unit, "eggs": None})
        if not (row.eggs_per_unit or known["eggs"]):
            raise bad_cell(
                "unit", msg('No unit is called "{name}". Check it, or add it first.', name=row.unit)
            )
        return known | {"eggs": row.eggs_per_unit or known["eggs"]}

    def _rate(self, row: InvoiceRow, stated: amounts.Amounts) -> amounts.Rate | None:
        """The file's rate, or else a rate of the farm's or a round one that gives this very tax."""
        percents = [row.tax_percent, row.tax_percent * 100] if row.tax_percent else []
        if stated.tax_minor and stated.net_minor:
            exact = Decimal(stated.tax_minor * 100) / stated.net_minor
            percents += [*self._rates, round(exact, 0), round(exact, 1), round(exact, 2)]
        elif row.tax_percent == 0:
            return self._rates.get(row.tax_percent)
        for percent in percents:
            if 0 < percent <= 100 and abs(
                amounts.tax_on(stated.net_minor, percent) - stated.tax_minor
            ) <= (percent == row.tax_percent):
                return self._rates.get(percent) or amounts.Rate(None, percent)
        return None
