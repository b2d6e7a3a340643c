"""The rules of the sales book again, in plain integers, sharing nothing with the product.

It keeps no running figure. Every answer is added up from the records, forwards in time.
"""

from dataclasses import dataclass, field

BUCKETS = ["not_due", "days_1_30", "days_31_60", "days_61_90", "days_over_90"]
SIGN = {"order": 1, "refund": 1, "payment": -1, "credit_note": -1}


class Refuse(Exception):
    """Its argument is the code that the product must answer with."""


@dataclass(eq=False)
class Record:
    """Days count from today, which is 0."""

    kind: str
    customer: str
    day: int
    amount: int
    due: int | None = None
    status: str = "live"
    about: "Record | None" = None
    id: str | None = None


@dataclass(frozen=True)
class Allocation:
    money: Record
    target: Record  # An order or a refund.
    amount: int


@dataclass
class Book:
    records: list[Record] = field(default_factory=list)  # In order of creation.
    allocations: list[Allocation] = field(default_factory=list)

    def live(self, customer, *kinds, by=None):
        return [
            each
            for each in self.records
            if each.status == "live"
            and each.customer == customer
            and each.kind in (kinds or SIGN)
            and (by is None or each.day <= by)
        ]

    def left(self, record, by=0):
        """What was still open on an order, or unspent of some money, at the close of a day."""
        return record.amount - sum(
            each.amount
            for each in self.allocations
            if record in (each.money, each.target) and max(each.money.day, each.target.day) <= by
        )

    def total(self, customer, kind):
        return sum(each.amount for each in self.live(customer, kind))

    def owed(self, customer, by=0):
        return sum(SIGN[each.kind] * each.amount for each in self.live(customer, by=by))

    def aging(self, customer, as_of):
        figures = dict.fromkeys(BUCKETS, 0)
        for order in self.live(customer, "order", by=as_of):
            bucket = sum(as_of - order.due > edge for edge in (0, 30, 60, 90))
            figures[BUCKETS[bucket]] += self.left(order, as_of)
        figures["credit"] = sum(self.left(each, as_of) for each in self._money(customer, as_of))
        return figures

    def add_order(self, order):
        self.records.append(order)
        self._settle(order.customer)

    def confirm(self, order, day, due):
        _expect(order.status == "draft", "invalid_transition")
        order.status, order.day, order.due = "live", day, due
        self._settle(order.customer)

    def cancel(self, order):
        _expect(order.status == "draft", "invalid_transition")
        order.status = "cancelled"

    def sell_for_cash(self, order, payment):
        _expect(payment.amount <= order.amount, "overpayment")
        self.records.append(order)
        self.pay(payment)

    def pay(self, payment, keep_surplus=False):
        if order := payment.about:
            _expect(order.status == "live", "not_confirmed")
            _expect(payment.amount <= self.left(order), "overpayment")
        else:
            _expect(keep_surplus or payment.amount <= self.owed(payment.customer), "surplus")
        self._receive(payment)

    def credit(self, note):
        if order := note.about:
            _expect(order.status == "live", "not_confirmed")
            earlier = [n for n in self.live(note.customer, "credit_note") if n.about is order]
            credited = sum(each.amount for each in [*earlier, note])
            _expect(credited <= order.amount, "credit_exceeds_order")
        self._receive(note)

    def refund(self, refund):
        sources = self._money(refund.customer, refund.day)
        _expect(refund.amount <= sum(map(self.left, sources)), "refund_exceeds_credit")
        self.records.append(refund)
        for money in sources:
            self._allocate(money, refund)

    def void(self, record, keep_payments=False):
        _expect(record.status == "live", "invalid_transition")
        own = [each for each in self.allocations if record in (each.money, each.target)]
        if record.kind == "order":
            _expect(keep_payments or not own, "has_payments")
        elif record.kind != "refund":
            _expect(all(each.target.kind == "order" for each in own), "refunded")
        record.status = "voided"
        self.allocations = [each for each in self.allocations if each not in own]
        self._settle(record.customer)

    def _money(self, customer, by=None):
        money = self.live(customer, "payment", "credit_note", by=by)
        return sorted(money, key=lambda each: each.day)

    def _receive(self, money):
        self.records.append(money)
        if money.about:
            self._allocate(money, money.about)
        self._settle(money.customer)

    def _settle(self, customer):
        for order in sorted(self.live(customer, "order"), key=lambda each: (each.due, each.day)):
            for money in self._money(customer):
                self._allocate(money, order)

    def _allocate(self, money, target):
        if amount := min(self.left(money), self.left(target)):
            self.allocations.append(Allocation(money, target, amount))


def _expect(condition, code):
    if not condition:
        raise Refuse(code)
