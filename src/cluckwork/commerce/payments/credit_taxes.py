"""Which orders a credit note takes back from, and how much of that is tax at each rate.

Each part is a proportion of what is still uncredited, so the last one takes exactly the rest.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from uuid import UUID

from cluckwork.commerce.amounts import NOTHING, Amounts, Rate, apportion, half_up
from cluckwork.commerce.payments.entries import Refuse, Unsaved
from cluckwork.commerce.payments.records import sees_accounts, with_figures
from cluckwork.core import clock
from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.messages import msg, sentences
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.payments import credit_taxes

# An opening balance has no lines, and counts as one untaxed line.
_UNCREDITED = """
    SELECT o.id, coalesce(o.invoice_number, o.reference) AS number, o.order_date, u.*
    FROM orders o, LATERAL (
        SELECT tax_rate_id, tax_percent, CAST(sum(net_minor) AS bigint) AS net_minor,
               CAST(sum(tax_minor) AS bigint) AS tax_minor
        FROM (SELECT tax_rate_id, tax_percent, net_minor, tax_minor FROM order_lines
              WHERE farm_id = :farm AND order_id = o.id
              UNION ALL SELECT NULL, NULL, o.total_minor, 0 WHERE o.opening
              UNION ALL SELECT tax_rate_id, tax_percent, -net_minor, -tax_minor FROM credit_taxes t
              WHERE farm_id = :farm AND order_id = o.id AND 'voided' <> (
                  SELECT status FROM payments WHERE farm_id = :farm AND id = t.payment_id)) parts
        GROUP BY 1, 2) u
    WHERE o.farm_id = :farm AND o.status = 'confirmed'
"""
_OF_ORDER = f"{_UNCREDITED} AND o.id = :id ORDER BY u.tax_percent, u.tax_rate_id"
# The orders that a note settles come first, as it settles them, and then the latest.
_OF_TAXED_CUSTOMER = f"""
    {_UNCREDITED} AND o.customer_id = :id AND EXISTS (
        SELECT FROM orders WHERE farm_id = :farm AND customer_id = :id AND tax_minor > 0)
    ORDER BY CASE WHEN o.open_minor > 0 THEN o.due_date END,
             CASE WHEN o.open_minor > 0 THEN o.id END, o.order_date DESC, o.id DESC,
             u.tax_percent, u.tax_rate_id
"""
_LATEST_UNNAMED = """
    SELECT max(p.payment_date) FROM credit_taxes t
    JOIN payments p ON p.farm_id = t.farm_id AND p.id = t.payment_id
    WHERE t.farm_id = :farm AND t.order_id = ANY(:ids) AND p.status <> 'voided'
      AND p.order_id IS NULL
      AND NOT EXISTS (SELECT FROM credit_lines WHERE farm_id = :farm AND payment_id = p.id)
"""

Shares = defaultdict[tuple[UUID, UUID | None, Rate | None], Amounts]  # By note, order and rate.


@dataclass(slots=True)
class _Order:
    id: UUID
    number: str
    day: date
    rest: dict[Rate | None, Amounts] = field(default_factory=dict)

    @property
    def rest_minor(self) -> int:
        return sum(each.total_minor for each in self.rest.values())


class _Crediting:
    def __init__(self, tx: Tx) -> None:
        self.tx = tx
        self.orders: dict[UUID, _Order] = {}
        self.shares: Shares = defaultdict(lambda: NOTHING)

    def add(self, rows: Sequence[Row]) -> list[_Order]:
        """Orders that are known already keep what this batch has taken from them."""
        found: dict[UUID, _Order] = {}
        for id, number, day, rate_id, percent, net_minor, tax_minor in rows:
            rate = None if percent is None else Rate(rate_id, percent)
            order = found.setdefault(id, _Order(id, number, day))
            order.rest[rate] = Amounts(net_minor, tax_minor)
        return [self.orders.setdefault(id, order) for id, order in found.items()]

    def credit_named(self, note: Unsaved) -> Iterator[int]:
        """Yields the tax of each part."""
        for goods in note.goods:
            order = self._with_room(goods.order_id, goods.amount_minor)
            part = max(0, min(goods.amount_minor, order.rest[goods.rate].total_minor))
            yield self._take(note, order, goods.rate, part, goods.tax_minor)
            yield from self._spread(note, order, goods.amount_minor - part)
        if note.order_id and not note.goods:
            order = self._with_room(note.order_id, note.amount_minor)
            yield from self._spread(note, order, note.amount_minor)

    def credit_as_stated(self, note: Unsaved) -> None:
        """Another program's tax is kept. With no order to take a rate from, it has none."""
        if note.tax_minor > note.amount_minor:
            raise Invalid("invalid_input", msg("A credit note's tax is more than its amount."))
        rate = None
        if note.order_id:
            order = self._with_room(note.order_id, note.amount_minor)
            rate = max(order.rest, key=lambda each: order.rest[each].tax_minor)
            order.rest[rate] += Amounts(note.tax_minor - note.amount_minor, -note.tax_minor)
        stated = Amounts(note.amount_minor - note.tax_minor, note.tax_minor)
        self.shares[note.id, note.order_id, rate] = stated

    def credit_any(self, note: Unsaved, orders: Sequence[_Order]) -> Iterator[int]:
        left = note.amount_minor
        for order in orders:
            if order.day <= note.payment_date and (part := min(left, order.rest_minor)) > 0:
                yield from self._spread(note, order, part)
                left -= part
            if not left:
                return

    def _with_room(self, order_id: UUID, amount_minor: int) -> _Order:
        order = self.orders[order_id]
        if amount_minor > order.rest_minor:
            raise Invalid(
                "credit_exceeds_order",
                with_figures(
                    self.tx,
                    msg(
                        "At most {room} more can be credited on {order}. Check the amount.",
                        room=self.tx.money(max(0, order.rest_minor)),
                        order=order.number,
                    ),
                    msg("That is more than can be credited on the order. Check the amount."),
                ),
            )
        return order

    def _spread(self, note: Unsaved, order: _Order, amount_minor: int) -> Iterator[int]:
        rates = {rate: rest for rate, rest in order.rest.items() if rest.total_minor > 0}
        parts = apportion(amount_minor, [rest.total_minor for rest in rates.values()])
        for (rate, rest), part in zip(rates.items(), parts, strict=True):
            tax_minor = half_up(Fraction(rest.tax_minor * part, rest.total_minor))
            yield self._take(note, order, rate, part, tax_minor)

    def _take(
        self, note: Unsaved, order: _Order, rate: Rate | None, amount_minor: int, tax_minor: int
    ) -> int:
        if not amount_minor:
            return 0
        rest = order.rest[rate]
        tax_minor = min(max(tax_minor, amount_minor - rest.net_minor), rest.tax_minor, amount_minor)
        net_minor = amount_minor - tax_minor
        order.rest[rate] += Amounts(-net_minor, -tax_minor)
        self.shares[note.id, order.id, rate] += Amounts(net_minor, tax_minor)
        return tax_minor


async def work_out(tx: Tx, entries: Sequence[Unsaved], refuse: Refuse) -> Shares:
    """Set each credit note's tax. A note that names no order and no goods is spread over the
    customer's orders, if they were ever charged tax."""
    crediting = _Crediting(tx)
    notes = [each for each in entries if each.kind == "credit_note"]
    named = {each.order_id for each in notes} | {g.order_id for each in notes for g in each.goods}
    if ids := [{"id": id} for id in named if id]:
        crediting.add(await tx.all_of_many(_OF_ORDER, ids))
    loose: defaultdict[UUID, list[Unsaved]] = defaultdict(list)
    for note in notes:
        try:
            if note.tax_minor:
                crediting.credit_as_stated(note)
            elif note.order_id or note.goods:
                note.tax_minor = sum(crediting.credit_named(note))
            else:
                loose[note.account.customer_id].append(note)
        except Refusal as refusal:
            refuse(note, await _with_advice(tx, note, refusal))
    for customer_id, theirs in loose.items():
        orders = crediting.add(await tx.all(_OF_TAXED_CUSTOMER, id=customer_id))
        for note in theirs:
            note.tax_minor = sum(crediting.credit_any(note, orders))
    return crediting.shares


async def _with_advice(tx: Tx, note: Unsaved, refusal: Refusal) -> Refusal:
    """Only the user knows whether a note that names nothing was for these same goods."""
    if refusal.code != "credit_exceeds_order" or not sees_accounts(tx):
        return refusal
    if not (day := await tx.value(_LATEST_UNNAMED, ids=note.order_ids)):
        return refusal
    advice = msg(
        "The credit note of {day} names no order, and counts against this one. If this amount is "
        "right, void that note first, and record it again afterwards if it still applies.",
        day=day,
    )
    return Invalid(refusal.code, sentences([refusal.text, advice]))


async def store(tx: Tx, shares: Shares) -> None:
    await tx.insert(
        credit_taxes,
        [
            {
                "id": clock.new_id(),
                "payment_id": note_id,
                "order_id": order_id,
                "tax_rate_id": rate and rate.id,
                "tax_percent": rate and rate.percent,
                "net_minor": part.net_minor,
                "tax_minor": part.tax_minor,
            }
            for (note_id, order_id, rate), part in shares.items()
        ],
    )


async def overcredited(tx: Tx, order_id: UUID) -> bool:
    """Whether its credit notes take back more than a corrected order now charges at some rate."""
    rows = await tx.all(_OF_ORDER, id=order_id)
    return any(row["net_minor"] < 0 or row["tax_minor"] < 0 for row in rows)
