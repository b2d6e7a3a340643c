"""Working out what an invoice's rows come to, with no database in sight.

Programs differ in whether a discount is a percentage, whether prices include tax, and whether a
cell is its line's or is the invoice's and repeated. Each way of reading the rows is tried against
the figures that the file states. If those leave two ways that differ, the caller is asked.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from cluckwork.commerce import amounts
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Message, msg
from cluckwork.core.money import Currency
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.reading.headers import ignoring, mapping
from cluckwork.transfer.reading.problems import bad_cell

STATED = ("subtotal", "amount", "total")
PARTS = (
    *("discount", "discount_percent", "discount_amount", "invoice_discount"),
    *("tax", "tax_total", "tax_percent", "shipping", "adjustment"),
)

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
class Arithmetic:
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

    def work_out(self, rows: Sequence[InvoiceRow]) -> Way:
        parts = {f for f in PARTS if f in self.titles and any(getattr(r, f) for r in rows)}
        # Without a price, the first amount is the line's own, and only the others can check it.
        priced = all(row.unit_price is not None for row in rows)
        stated = [
            f for f in STATED if f in self.titles and any(getattr(r, f) is not None for r in rows)
        ]
        base = None if priced else next(iter(stated), "amount_due")
        checks = [f for f in stated if f != base or any(row.unit_price is not None for row in rows)]
        ways, first = [], None
        for way in self._ways(rows, base, parts):
            first = first or way
            if agreed := self._agreed(rows, way, checks, bool(parts)):
                if "total" in checks or not (parts or (base and len(rows) > 1)):
                    return agreed
                ways.append(agreed)
        if first is None:
            raise bad_cell("discount", msg("The discount is more than its line's amount."))
        if not ways:
            raise self._disagreement(rows, first, checks, bool(parts))
        paid, due = self.whole(rows, "amount_paid"), self.whole(rows, "amount_due")
        if paid is not None and due is not None:
            ways = [way for way in ways if way.total == paid + due][:1] or ways
        if rival := next((w for w in ways if w.doubt and w.total != ways[0].total), None):
            raise self._question(ways[0], rival)
        return ways[0]

    def _ways(self, rows: Sequence[InvoiceRow], base: str | None, parts: set[str]) -> Iterator[Way]:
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

    def _agreed(
        self, rows: Sequence[InvoiceRow], way: Way, checks: list[str], has_parts: bool
    ) -> Way | None:
        """The way, set right by what is only rounding, if every stated figure bears it out."""
        for field in checks:
            cells = [getattr(row, field) for row in rows]
            stated = [None if cell is None else self.minor(cell) for cell in cells]
            gross = [net + tax for net, tax in zip(way.nets, way.taxes, strict=True)]
            slack = [self._slack(row, has_parts) for row in rows]
            for figures in (gross,) if field == "total" else (way.nets, gross, way.charged):
                gaps = [0 if s is None else s - f for s, f in zip(stated, figures, strict=True)]
                line_by_line = field != "total" or (not any(way.extras) and None not in stated)
                if line_by_line and all(
                    abs(gap) <= most for gap, most in zip(gaps, slack, strict=True)
                ):
                    break
                whole = sum(figures) + (sum(way.extras) if figures is gross else 0)
                gap = (self.whole(rows, field) or 0) - whole
                if abs(gap) <= sum(slack):
                    gaps = [0] * len(rows)
                    gaps[max(range(len(rows)), key=lambda at: abs(way.nets[at]))] = gap
                    break
            else:
                return None
            if any(gaps) and (figures is not way.charged or figures == way.nets):
                by_rate = figures is gross and any(r.tax_percent and r.tax is None for r in rows)
                mended = [
                    n + gap for n, gap in zip(way.taxes if by_rate else way.nets, gaps, strict=True)
                ]
                way = way._replace(taxes=mended) if by_rate else way._replace(nets=mended)
        return way

    def _slack(self, row: InvoiceRow, has_parts: bool) -> Decimal:
        """How far a stated amount may be from the one worked out, from a price shown rounded."""
        if row.unit_price is None:
            return Decimal(has_parts)
        places = max(self.currency.digits, -int(row.unit_price.as_tuple().exponent))
        step = Decimal(10) ** (self.currency.digits - places)
        inexact = has_parts or step < 1 or (row.quantity or 1) % 1 != 0
        return abs(row.quantity or Decimal(1)) * step / 2 + inexact

    def _disagreement(
        self, rows: Sequence[InvoiceRow], way: Way, checks: list[str], has_parts: bool
    ) -> Invalid:
        field = next(
            f
            for f in reversed(checks)
            if not self._agreed(rows, way, [f], has_parts) or f == checks[0]
        )
        found = way.total if field == "total" else sum(way.nets)
        cause = msg(
            "The file says {stated}, but the invoice's quantities, prices, discounts and tax come "
            "to {found}.",
            stated=self.currency.money(self.whole(rows, field) or 0),
            found=self.currency.money(found),
        )
        others = [
            self.titles[f] for f in ("unit_price", *checks) if f != field and f in self.titles
        ]
        remedies = [ignoring(msg("To go by the prices"), self.titles[field])]
        remedies += [ignoring(msg("To go by the file's figure"), title) for title in others[:1]]
        return bad_cell(field, cause, *remedies)

    def _question(self, way: Way, rival: Way) -> Invalid:
        assert rival.doubt
        base = next((f for f in (*STATED, "amount_due") if f in self.titles), "amount")
        field = rival.doubt.split()[0] if rival.doubt.split()[0] in self.titles else base
        title = self.titles[field]
        cause = msg(
            "The invoice could come to {one} or to {other}, and no total in the file settles it.",
            one=self.currency.money(way.total),
            other=self.currency.money(rival.total),
        )
        answers: dict[str, Message] = _ANSWERS.get(rival.doubt, {})
        if not answers:
            advice = msg("Write percentages with their % sign, or add a column of totals.")
            return bad_cell(field, msg("{cause} {advice}", cause=cause, advice=advice))
        return bad_cell(
            field, cause, *(mapping(purpose, f, title) for f, purpose in answers.items())
        )


_BEFORE_OR_AFTER = {
    "subtotal": msg("If it is before tax, discounts and shipping"),
    "total": msg("If it is all that was charged"),
}
_ANSWERS = {
    "amount": _BEFORE_OR_AFTER,
    "discounted": _BEFORE_OR_AFTER,
    "repeated": {
        "amount": msg("If it is each line's own"),
        "total": msg("If it is the whole invoice's"),
    },
    "discount": {
        "discount_percent": msg("If it is a percentage"),
        "discount_amount": msg("If it is an amount"),
    },
}


def _spread(amount: int, weights: Minors) -> Minors:
    positive = [abs(weight) for weight in weights]
    return amounts.apportion(amount, positive if any(positive) else [1] * len(weights))
