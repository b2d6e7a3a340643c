"""The ways in which an invoice's rows can be read, with no database in sight.

Programs differ in whether a discount is a percentage, whether prices include tax, and whether a
cell is its line's or is the invoice's and repeated.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from cluckwork.commerce import amounts
from cluckwork.core.money import Currency
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow

Minors = list[int]


class Way(NamedTuple):
    """One reading of the rows. `doubt` names a choice that only a stated total settles."""

    charged: Minors  # Before discounts.
    nets: Minors
    taxes: Minors
    extras: tuple[int, int] = (0, 0)  # Shipping, and an adjustment.
    doubt: str | None = None

    @property
    def total(self) -> int:
        return sum(self.nets) + sum(self.taxes) + sum(self.extras)


@dataclass(frozen=True, kw_only=True)
class Readings:
    currency: Currency
    titles: dict[str, str]
    varying: set[str]  # Fields that differ between the rows of some invoice, and so are a line's.
    chosen: set[str]  # Fields whose column the caller named.
    signed: set[str]  # Percentages that are written with their sign, and so are no fractions.
    prices_include_tax: bool

    def minor(self, amount: Decimal | None) -> int:
        """A spreadsheet's workings may be finer than the cents that it shows."""
        if not amount:
            return 0
        return int(amount.scaleb(self.currency.digits).to_integral_value(ROUND_HALF_UP))

    def whole(self, rows: Sequence[InvoiceRow], field: str) -> int | None:
        """An invoice's figure: what its rows repeat, or else what they add up to."""
        if field not in self.titles:
            return None
        cells = [cell for row in rows if (cell := getattr(row, field)) is not None]
        return (
            sum(map(self.minor, cells if field in self.varying else cells[:1])) if cells else None
        )

    def ways(self, rows: Sequence[InvoiceRow], base: str | None, parts: set[str]) -> Iterator[Way]:
        """The likeliest first. A later one with no doubt is taken only if a total proves it."""
        for charged, doubt in self._charges(rows, base, bool(parts)):
            nothing = [0] * len(rows)
            if not parts:
                yield Way(charged, charged, nothing, doubt=doubt)
                continue
            if base not in ("total", "amount_due"):
                for nets, discount_doubt in self._discounted(rows, charged, parts, base):
                    for way in self._taxed(rows, Way(charged, nets, nothing), parts, base):
                        for extras in self._extras(rows, parts):
                            yield way._replace(
                                extras=extras, doubt=way.doubt or discount_doubt or doubt
                            )
            if base is not None and (base != "subtotal" or "total" in self.titles):
                # The amount is all that was charged, and the other columns say what is in it.
                for taxes, _ in self._taxes(rows, charged, parts, included=True):
                    nets = [gross - tax for gross, tax in zip(charged, taxes, strict=True)]
                    yield Way(
                        charged,
                        nets,
                        taxes,
                        doubt=doubt or ("amount" if base == "amount" else None),
                    )

    def _charges(
        self, rows: Sequence[InvoiceRow], base: str | None, rounding: bool
    ) -> Iterator[tuple[Minors, str | None]]:
        charged = []
        for row in rows:
            if row.unit_price is not None:
                price = row.unit_price.scaleb(self.currency.digits)
                charged.append(amounts.extended(1 if row.quantity is None else row.quantity, price))
                continue
            cell = getattr(row, base or "amount")
            cell = row.figure if cell is None and len(rows) == 1 else cell
            exact = not rounding and not row.quantity
            charged.append(self.currency.minor_units(cell) if cell and exact else self.minor(cell))
        repeated = (
            len(rows) > 1 and len(set(charged)) == 1 and charged[0] and base not in self.varying
        )
        if not (base and repeated and all(row.unit_price is None for row in rows)):
            yield charged, None
            return
        once = [charged[0], *[0] * (len(rows) - 1)]
        if base in self.chosen or any(
            word in self.titles[base].casefold() for word in ("line", "item")
        ):
            yield (once if base in ("total", "amount_due") else charged), None
        else:
            yield charged, None
            yield once, "repeated"

    def _discounted(
        self, rows: Sequence[InvoiceRow], charged: Minors, parts: set[str], base: str | None
    ) -> Iterator[tuple[Minors, str | None]]:
        field = next(
            (f for f in ("discount_amount", "discount_percent", "discount") if f in parts), None
        )
        options: list[tuple[Minors, str | None]] = []
        if field in ("discount_percent", "discount"):
            for percents, doubt in self._percents(rows, field):
                options.append(
                    (
                        [amounts.tax_on(c, abs(p)) for c, p in zip(charged, percents, strict=True)],
                        doubt or None,
                    )
                )
        if field in ("discount_amount", "discount"):
            options += [(shares, field) for shares in self._shares(rows, field, charged)]
        if field == "discount_percent" and "discount" in parts:  # Some of its cells had no % sign.
            options = [
                ([a or self.minor(r.discount) for a, r in zip(cuts, rows, strict=True)], d)
                for cuts, d in options
            ]
        if (
            field and base and not (base == "subtotal" and base in self.chosen)
        ):  # A line's amount may have had its discount taken off already.
            options.append(([0] * len(rows), "discounted"))
        for cuts, doubt in options or [([0] * len(rows), None)]:
            nets = [
                c - abs(cut) if c >= 0 else c + abs(cut)
                for c, cut in zip(charged, cuts, strict=True)
            ]
            if any(net * charge < 0 for net, charge in zip(nets, charged, strict=True)):
                continue
            if overall := abs(self.whole(rows, "invoice_discount") or 0):
                yield [n - cut for n, cut in zip(nets, _spread(overall, nets), strict=True)], doubt
            yield nets, doubt  # The invoice's discount may only add up its lines'.

    def _taxed(
        self, rows: Sequence[InvoiceRow], way: Way, parts: set[str], base: str | None
    ) -> Iterator[Way]:
        first = self.prices_include_tax and base is None
        for included in (first, not first) if base is None else (False,):
            for taxes, doubt in self._taxes(rows, way.nets, parts, included=included):
                nets = [n - t * included for n, t in zip(way.nets, taxes, strict=True)]
                yield way._replace(
                    nets=nets, taxes=taxes, doubt=doubt if included == first else None
                )

    def _taxes(
        self, rows: Sequence[InvoiceRow], on: Minors, parts: set[str], *, included: bool
    ) -> Iterator[tuple[Minors, str | None]]:
        if "tax" in parts:
            yield from ((shares, None) for shares in self._shares(rows, "tax", on))
        if "tax_total" in parts:
            yield _spread(self.whole(rows, "tax_total") or 0, on), None
        elif "tax_percent" in parts and "tax" not in parts:
            for percents, doubt in self._percents(rows, "tax_percent"):
                lines = [
                    amounts.Charge(1, n, amounts.Rate(None, p) if p else None)
                    for n, p in zip(on, percents, strict=True)
                ]
                yield [line.tax_minor for line in amounts.calculate(lines, included).lines], doubt
        elif "tax" not in parts:
            yield [0] * len(rows), None

    def _extras(self, rows: Sequence[InvoiceRow], parts: set[str]) -> Iterator[tuple[int, int]]:
        yield self.whole(rows, "shipping") or 0, self.whole(rows, "adjustment") or 0
        if "shipping" in parts and len(rows) > 1:
            yield sum(self.minor(row.shipping) for row in rows), self.whole(rows, "adjustment") or 0

    def _percents(
        self, rows: Sequence[InvoiceRow], field: str
    ) -> Iterator[tuple[list[Decimal], str | None]]:
        percents: list[Decimal] = [getattr(row, field) or Decimal(0) for row in rows]
        if all(abs(percent) <= 100 for percent in percents):
            yield percents, None
        if (
            all(abs(percent) < 1 for percent in percents) and field not in self.signed
        ):  # A spreadsheet keeps 10% as 0.1.
            yield [percent * 100 for percent in percents], f"{field} as a fraction"

    def _shares(self, rows: Sequence[InvoiceRow], field: str, weights: Minors) -> Iterator[Minors]:
        """A column's cells as each line's own, and as the invoice's if they may be that."""
        own = [self.minor(getattr(row, field)) for row in rows]
        if len(rows) == 1 or field in self.varying or not all(own):
            yield own
            return
        once = _spread(own[0], weights)
        yield from (own, once) if len(set(weights)) == 1 else (once, own)


def _spread(amount: int, weights: Minors) -> Minors:
    positive = [abs(weight) for weight in weights]
    return amounts.apportion(amount, positive if any(positive) else [1] * len(weights))
