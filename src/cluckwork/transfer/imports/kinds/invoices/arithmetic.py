"""Choosing the way of reading an invoice that the figures in its file bear out.

If those leave two ways that differ, the caller is asked.
"""

from collections.abc import Sequence
from decimal import Decimal

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Message, msg
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.imports.kinds.invoices.ways import Readings, Way
from cluckwork.transfer.reading.headers import ignoring, mapping
from cluckwork.transfer.reading.problems import bad_cell

STATED = ("subtotal", "amount", "total")
PARTS = (
    *("discount", "discount_percent", "discount_amount", "invoice_discount"),
    *("tax", "tax_total", "tax_percent", "shipping", "adjustment"),
)


class Arithmetic(Readings):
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
        for way in self.ways(rows, base, parts):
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
