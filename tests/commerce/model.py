"""The rules of the sales book again, in plain integers, sharing nothing with the product.

It keeps no running figure and no allocation. Every answer is worked out from the live records,
forwards from the first day, so it cannot depend on the order in which they were entered.
"""

from collections import Counter
from dataclasses import dataclass, field

BUCKETS = ["not_due", "days_1_30", "days_31_60", "days_61_90", "days_over_90"]
DEBTS = ("order", "opening", "refund")
MONEY = ("payment", "credit_note", "write_off", "opening_credit")
NEVER = 10**6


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
    returned: int = NEVER
    number: int = 0
    id: str | None = None

    @property
    def named(self):
        return self.about if self.about and self.about.status == "live" else None


class Account:
    """One customer's records, as they stood at the close of a day."""

    def __init__(self, records, today):
        self.records, self.spent = records, Counter()  # By money, debt, and whether it named it.
        self.debts, self.money = [], []
        days = {day for each in records for day in (each.day, each.returned)}
        for day in sorted(day for day in days if day <= today):
            self._live_through(day)

    def left(self, record):
        return record.amount - sum(n for pair, n in self.spent.items() if record in pair)

    def _live_through(self, day):
        debts = [each for each in self.records if each.kind in DEBTS and each.day <= day]
        self.debts = sorted(debts, key=lambda d: (d.due, d.day, d.kind != "refund", d.number))
        money = sorted((each for each in self.records if each.kind in MONEY), key=lambda m: m.day)
        for each in money:
            if day == max(each.day, (each.named or each).day) <= each.returned:
                self.money = [m for m in money if m is each or m in self.money]
                if each.named:
                    self._pay_named(each)
        for each in money:
            if each.returned == day:
                self._bounce(each)
        for refund in self.debts:
            if refund.kind == "refund" and refund.day == day:
                self._refund(refund)
        self._spread({m: self.left(m) for m in self.money}, {d: self.left(d) for d in self.debts})

    def _pay_named(self, money):
        order, freed = money.named, Counter()
        twins = [d for d in self.debts if (d.due, d.day) == (order.due, order.day)]
        twins = [each for each in twins if each.kind != "refund"]
        in_the_way = any(self.spent[m, order, False] for m in self.money)
        if money.amount > self.left(order) and in_the_way:
            freed = {m: sum(self.spent.pop((m, d, False), 0) for d in twins) for m in self.money}
        self.spent[money, order, True] += min(money.amount, self.left(order))
        self._spread(freed, {each: self.left(each) for each in twins})

    def _bounce(self, payment):
        pool = [each for each in self.money if each.day == payment.day]
        named = {d: sum(self.spent.pop((m, d, True), 0) for m in pool) for d in self.debts}
        others = {d: sum(self.spent.pop((m, d, False), 0) for m in pool) for d in self.debts}
        self.spent[payment, "the bank", False] = payment.amount
        for each in pool:
            if each.named:
                self.spent[each, each.named, True] = n = min(self.left(each), named[each.named])
                named[each.named] -= n
        self._spread({each: self.left(each) for each in pool}, others)

    def _refund(self, refund):
        self._spread({each: self.left(each) for each in self.money}, {refund: refund.amount})
        pairs = [(m, d) for d in self.debts for m in self.money if d.kind != "refund"]
        for money, order in sorted(pairs, key=lambda p: (p[1].due, p[1].day, p[0].day))[::-1]:
            amount = min(self.left(refund), self.spent[money, order, False])
            self.spent[money, order, False] -= amount
            self.spent[money, refund, False] += amount

    def _spread(self, money, debts):
        for debt, wanted in debts.items():
            for each in money:
                if amount := min(wanted, money[each]):
                    self.spent[each, debt, False] += amount
                    money[each] -= amount
                    wanted -= amount


@dataclass
class Book:
    records: list[Record] = field(default_factory=list)  # In order of creation.
    closed: int = -NEVER

    def live(self, customer, *kinds, by=NEVER):
        return [
            each
            for each in self.records
            if each.status == "live"
            and each.customer == customer
            and each.kind in (kinds or DEBTS + MONEY)
            and each.day <= by
        ]

    def account(self, customer, by=0):
        return Account(self.live(customer), by)

    def total(self, customer, kind):
        return sum(each.amount for each in self.live(customer, kind))

    def entries(self, customer):
        """A statement's lines: day, record and change to what is owed."""
        live = self.live(customer)
        lines = [(r.day, r, r.amount if r.kind in DEBTS else -r.amount) for r in live]
        lines += [(r.returned, r, r.amount) for r in live if r.returned != NEVER]
        return sorted(lines, key=lambda line: line[0])

    def owed(self, customer, by=0):
        return sum(change for day, _, change in self.entries(customer) if day <= by)

    def aging(self, customer, as_of):
        account, figures = self.account(customer, as_of), dict.fromkeys(BUCKETS, 0)
        for debt in account.debts:
            bucket = sum(as_of - debt.due > edge for edge in (0, 30, 60, 90))
            figures[BUCKETS[bucket]] += account.left(debt)
        figures["credit"] = sum(map(account.left, self.live(customer, *MONEY, by=as_of)))
        return figures

    def add(self, record):
        if record.status == "live":
            self._open(record.day)
        self.records.append(record)
        self._number(record)

    def confirm(self, order, day, due):
        _expect(order.status == "draft", "invalid_transition")
        self._open(day)
        order.status, order.day, order.due = "live", day, due
        self._number(order)

    def cancel(self, order):
        _expect(order.status == "draft", "invalid_transition")
        order.status = "cancelled"

    def sell_for_cash(self, order, payment):
        _expect(payment.amount <= order.amount, "overpayment")
        self.add(order)
        self.add(payment)

    def pay(self, payment, keep_surplus=False):
        order = self._check_money(payment)
        if order and not keep_surplus:
            now = self.account(order.customer)
            then = self.account(order.customer, max(payment.day, order.day)).left(order)
            named = sum(now.spent[each, order, True] for each in now.money)
            room = max(now.left(order), min(then, order.amount - named))
            _expect(payment.amount <= room, "overpayment")
        elif not keep_surplus:
            _expect(payment.amount <= self.owed(payment.customer), "surplus")
        self._not_written_off(payment)
        self.add(payment)

    def credit(self, note):
        if order := self._check_money(note):
            _expect(note.day >= order.day, "before_order")
            self._not_written_off(note)
            earlier = [n for n in self.live(note.customer, "credit_note") if n.about is order]
            credited = sum(each.amount for each in [*earlier, note])
            _expect(credited <= order.amount, "credit_exceeds_order")
        elif note.amount > self.owed(note.customer):
            _expect(not self.live(note.customer, "write_off"), "has_write_off")
        self.add(note)

    def write_off(self, loss):
        self._check_money(loss)
        owed = min(self.owed(loss.customer), self.owed(loss.customer, loss.day))
        _expect(loss.amount <= owed, "write_off_exceeds_debt")
        self.add(loss)

    def refund(self, refund):
        self._check_money(refund)
        who = refund.customer
        days = [r.day for r in [refund, *self.live(who, "refund")] if r.day >= refund.day]
        unpaid_for = sum(map(self.account(who).left, self.live(who, "write_off")))
        credit = min(-self.owed(who, day) for day in days) - unpaid_for
        _expect(refund.amount <= credit, "refund_exceeds_credit")
        self.add(refund)
        account = self.account(who, refund.day)
        if account.left(refund):  # The credit was money that is waiting for the order it names.
            self.records.pop()
            raise Refuse("refund_exceeds_credit")

    def bounce(self, payment, day):
        _expect(payment.status == "live" and payment.returned == NEVER, "invalid_transition")
        _expect(payment.kind == "payment", "not_a_payment")
        _expect(day >= payment.day, "before_payment")
        self._open(day)
        payment.returned = day

    def restore(self, payment):
        _expect(payment.status == "live" and payment.returned != NEVER, "invalid_transition")
        self._open(payment.returned)
        payment.returned = NEVER

    def void(self, record, keep_payments=False):
        _expect(record.status == "live", "invalid_transition")
        account, going = self.account(record.customer), [record]
        spent = [(money, debt) for (money, debt, _), n in account.spent.items() if n]
        if record.kind in ("order", "opening"):
            self._open(record.day)
            paid = [m for m, debt in spent if debt is record and m.kind in (MONEY[0], MONEY[3])]
            _expect(keep_payments or not paid, "has_payments")
            naming = [each for each in self.live(record.customer) if each.about is record]
            naming += self._unnamed_on(record, spent)
            for each in naming:
                self._open(each.day)
            going += [each for each in naming if each.kind != "payment"]
        refunded = [m for m, debt in spent if debt != "the bank" and debt.kind == "refund"]
        _expect(not any(each in refunded for each in going), "refunded")
        self._open(record.day)
        for each in going:
            each.status = "voided"

    def _unnamed_on(self, order, spent):
        """Write-offs that settle the order, and credit notes that can be for no other."""
        who = order.customer
        losses = [m for m in self.live(who, "write_off") if not m.about and (m, order) in spent]
        _expect(all(debt is order for m, debt in spent if m in losses), "has_write_off")
        later = self.records[self.records.index(order) :]
        notes = [each for each in self.live(who, "credit_note") if not each.about and each in later]
        return losses + [
            n for n in notes if self.live(who, "order", "opening", by=n.day) == [order]
        ]

    def _not_written_off(self, money):
        who = money.customer
        if money.about and money.amount > self.owed(who):
            spent, losses = self.account(who).spent, self.live(who, "write_off")
            _expect(not any(spent[each, money.about, False] for each in losses), "has_write_off")

    def _check_money(self, money):
        _expect(not money.about or money.about.status == "live", "not_confirmed")
        self._open(money.day)
        return money.about

    def _open(self, day):
        _expect(day > self.closed, "period_closed")

    def _number(self, record):
        if record.kind == "order" and record.status == "live":
            record.number = 1 + max(each.number for each in self.records)


def _expect(condition, code):
    if not condition:
        raise Refuse(code)
