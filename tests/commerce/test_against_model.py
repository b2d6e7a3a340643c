"""Random bookkeeping through REST, compared after every step with the model."""

import asyncio
import itertools
from collections import Counter

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from cluckwork.oversight.verification import verify
from tests.commerce.model import BUCKETS, Book, Record, Refuse
from tests.commerce.reports import reports_through
from tests.support.shop import Shop, trays

TERMS = {"Maria": 0, "Ben": 30}
# Few values, so that ties, exact payments and the edges of the buckets keep coming up.
customers = st.sampled_from(["Maria", "Maria", "Ben"])
days = st.sampled_from([0, -1, -2, -30, -31, -32, -60, -61, -90, -91, -121])
cents = st.sampled_from([1, 99, 100, 250, 500, 1000, 1001])
picks = st.integers(0, 5)
WRITES = {"sales", "confirm", "payments", "credit-notes", "refunds", "void", "retry"}
WRITES |= {"write-offs", "opening-balances", "return", "close"}
REFUSALS = {"has_payments", "overpayment", "refund_exceeds_credit", "refunded", "surplus"}
REFUSALS |= {"period_closed", "write_off_exceeds_debt"}


def text(cents):
    return f"{cents // 100}.{cents % 100:02}"


def cents_of(record, name):
    return record[name] and int(record[name]["amount"].replace(".", ""))


def having(*kinds):
    return precondition(lambda self: self.pick(0, *kinds))


class Bookkeeping(RuleBasedStateMachine):
    def __init__(self, run, new_farm, outcomes):
        super().__init__()
        self.run, self.outcomes = run, outcomes
        self.farm = run(new_farm())
        shop = run(Shop.open(self.farm))
        self.ids = {n: run(shop.customer(n, payment_terms_days=t)) for n, t in TERMS.items()}
        self.book, self.written, self.keys = Book(), [], itertools.count()
        self.looked_at, self.closed_reports = 0, None

    def pick(self, back, *kinds):
        found = [record for record in self.book.records if record.kind in kinds]
        return found and found[-1 - back % len(found)]

    def get(self, path, **query):
        return self.run(self.farm.owner.get(path, **query))

    def post(self, path, body, key):
        headers = {"Idempotency-Key": key}
        return self.run(self.farm.owner.request("POST", path, json=body, headers=headers))

    def write(self, in_model, path, **body):
        """Do it to both books, which must accept it or refuse it alike."""
        key = str(next(self.keys))
        response = self.post(path, body, key)
        try:
            in_model()
        except Refuse as refusal:
            assert response.json().get("code") == refusal.args[0], response.text
            self.outcomes[refusal.args[0]] += 1
            return {}
        assert response.is_success, response.text
        self.outcomes[path.rpartition("/")[2]] += 1
        self.written.append((path, body, key, response.json()))
        return response.json()

    def write_order(self, order, in_model, **body):
        reply = self.write(
            in_model,
            "/sales",
            customer_id=order.customer,
            order_date=self.farm.day(order.day),
            lines=trays(1, "Goods", unit_price=text(order.amount)),
            confirm=order.status == "live",
            **body,
        )
        order.id = reply.get("id")
        return reply

    def write_money(self, money, in_model, path, **body):
        body |= {"amount": text(money.amount), "payment_date": self.farm.day(money.day)}
        money.id = self.write(in_model, path.format(self.ids[money.customer]), **body).get("id")

    @rule(who=customers, day=days, amount=cents, wait=st.sampled_from([None, 0, 1, 30]))
    def sell(self, who, day, amount, wait):
        order = Record("order", who, day, amount, day + (TERMS[who] if wait is None else wait))
        due_date = None if wait is None else self.farm.day(order.due)
        self.write_order(order, lambda: self.book.add(order), due_date=due_date)

    @rule(who=customers, day=days, amount=cents, paid=cents)
    def sell_for_cash(self, who, day, amount, paid):
        order = Record("order", who, day, amount, day + TERMS[who])
        payment = Record("payment", who, day, paid, about=order)
        taken = {"amount": text(paid), "method": "cash"}
        sale = self.write_order(
            order, lambda: self.book.sell_for_cash(order, payment), payment=taken
        )
        payment.id = sale and sale["payment"]["id"]

    @rule(who=customers, day=days | st.just(5), amount=cents)
    def draft(self, who, day, amount):
        order = Record("order", who, day, amount, status="draft")
        self.write_order(order, lambda: self.book.add(order))

    @having("order")
    @rule(back=picks, day=st.none() | days, cancel=st.sampled_from([False, False, True]))
    def close_draft(self, back, day, cancel):
        drafts = [record for record in self.book.records if record.status == "draft"]
        order = drafts[0] if drafts else self.pick(back, "order")
        if cancel:
            self.write(lambda: self.book.cancel(order), f"/sales/{order.id}/cancel")
            return
        dated = min(order.day, 0) if day is None else day
        self.write(
            lambda: self.book.confirm(order, dated, dated + TERMS[order.customer]),
            f"/sales/{order.id}/confirm",
            order_date=None if day is None else self.farm.day(day),
        )

    @having("order")
    @rule(back=picks, day=days, amount=cents, keep=st.sampled_from([False, False, True]))
    def pay_order(self, back, day, amount, keep):
        order = self.pick(back, "order", "opening")
        payment = Record("payment", order.customer, day, amount, about=order)
        path = f"/sales/{order.id}/payments"
        self.write_money(
            payment, lambda: self.book.pay(payment, keep), path, keep_surplus_as_credit=keep
        )

    @rule(who=customers, day=days, amount=cents, keep=st.sampled_from([True, True, False]))
    def pay_account(self, who, day, amount, keep):
        payment = Record("payment", who, day, amount)
        body = {"method": "cash", "keep_surplus_as_credit": keep}
        path = "/customers/{}/payments"
        self.write_money(payment, lambda: self.book.pay(payment, keep), path, **body)

    @rule(who=customers, back=st.none() | picks, day=days, amount=cents)
    def credit(self, who, back, day, amount):
        order = (back is not None and self.pick(back, "order")) or None
        note = Record("credit_note", order.customer if order else who, day, amount, about=order)
        path = "/customers/{}/credit-notes"
        self.write_money(note, lambda: self.book.credit(note), path, order_id=order and order.id)

    @having("payment", "credit_note")
    @rule(who=customers, day=days, amount=cents)
    def refund(self, who, day, amount):
        refund = Record("refund", who, day, amount, due=day)
        path = "/customers/{}/refunds"
        self.write_money(refund, lambda: self.book.refund(refund), path, method="cash")

    @precondition(lambda self: any(self.book.owed(who) < 0 for who in TERMS))
    @rule(day=st.just(0) | days, share=st.sampled_from([1, 2]), then_void=st.booleans())
    def refund_credit(self, day, share, then_void):
        who = min(TERMS, key=self.book.owed)
        self.refund(who, day, max(1, -self.book.owed(who) // share))
        if then_void:
            self.void_money(1)

    @having("order")
    @rule(back=picks, keep=st.booleans())
    def void_order(self, back, keep):
        order = self.pick(back, "order", "opening")
        body = {"reason": "Wrong", "keep_payments_as_credit": keep}
        self.write(lambda: self.book.void(order, keep), f"/sales/{order.id}/void", **body)

    @having("payment", "credit_note")
    @rule(back=picks)
    def void_money(self, back):
        money = self.pick(back, "payment", "credit_note", "refund", "write_off", "opening_credit")
        self.write(lambda: self.book.void(money), f"/payments/{money.id}/void", reason="Wrong")

    @rule(who=customers, day=days, amount=cents)
    def write_off(self, who, day, amount):
        loss = Record("write_off", who, day, amount)
        self.write_money(loss, lambda: self.book.write_off(loss), "/customers/{}/write-offs")

    @rule(who=customers, day=days, amount=cents, credit=st.booleans())
    def bring_forward(self, who, day, amount, credit):
        record = Record("opening_credit" if credit else "opening", who, day, amount)
        record.due = day + TERMS[who]
        item = {"customer": who, "amount": text(amount), "date": self.farm.day(day)}
        items = [item | {"credit": credit}]
        reply = self.write(lambda: self.book.add(record), "/opening-balances", items=items)
        record.id = reply and reply["items"][0]["id"]

    @having("payment")
    @rule(back=picks, day=st.just(0) | days, undo=st.sampled_from([False, False, False, True]))
    def bounce(self, back, day, undo):
        payment = self.pick(back, "payment")
        path, date = f"/payments/{payment.id}", self.farm.day(day)
        self.write(lambda: self.book.bounce(payment, day), f"{path}/return", date=date)
        if undo:
            self.write(lambda: self.book.restore(payment), f"{path}/restore")

    @precondition(lambda self: len(self.book.records) > 4 and not self.closed_reports)
    @rule(day=st.sampled_from([-32, -61, -91]))
    def close(self, day):
        self.run(self.farm.owner.write("close_books", through=self.farm.day(day)))
        self.book.closed, self.closed_reports = day, self.reports(day)
        self.outcomes["close"] += 1

    def reports(self, through):
        return self.run(reports_through(self.farm, TERMS, [through - 30, through]))

    def teardown(self):
        if self.closed_reports:
            assert self.reports(self.book.closed) == self.closed_reports

    @precondition(lambda self: self.written)
    @rule(back=picks)
    def retry(self, back):
        *call, first_reply = self.written[-1 - back % len(self.written)]
        assert self.post(*call).json() == first_reply
        self.outcomes["retry"] += 1

    @invariant()
    def the_books_agree(self):
        assert self.run(verify(self.farm.ctx)) == []
        self.check_orders()
        self.check_balances()
        self.check_aging(0)
        # Each step looks at another of the days on which something happened, or the day before.
        moments = sorted({0, 45} | {r.day - early for r in self.book.records for early in (0, 1)})
        self.looked_at += 1
        day = moments[self.looked_at % len(moments)]
        self.check_aging(day)
        for who in TERMS:
            self.check_statement(who, day - 60, day)

    def check_orders(self):
        orders = self.get("/sales", limit=100)["items"]
        accounts = {who: self.book.account(who) for who in TERMS}
        assert {each["id"]: cents_of(each, "outstanding") for each in orders} == {
            order.id: accounts[order.customer].left(order) if order.status == "live" else None
            for order in self.book.records
            if order.kind in ("order", "opening")
        }

    def check_balances(self):
        book, names = self.book, ["confirmed_total", "paid", "credited", "refunded", "outstanding"]
        listed = [who for who in TERMS if book.live(who, "order") or book.owed(who)]
        kinds = ["order", "payment", "credit_note", "refund"]
        assert [
            [row["customer"], *[cents_of(row, name) for name in names]]
            for row in self.get("/customers/balances")["items"]
        ] == [
            [who, *[book.total(who, kind) for kind in kinds], book.owed(who)]
            for who in sorted(listed, key=lambda who: (-book.owed(who), self.ids[who]))
        ]

    def check_aging(self, day):
        aging, names = self.get("/reports/aging", as_of=self.farm.day(day)), [*BUCKETS, "credit"]
        expected = {who: self.book.aging(who, day) for who in TERMS}
        assert {
            row["customer"]: {name: cents_of(row, name) for name in names} for row in aging["items"]
        } == {who: figures for who, figures in expected.items() if any(figures.values())}
        for name in names:
            assert cents_of(aging["totals"], name) == sum(each[name] for each in expected.values())
        owed = sum(self.book.owed(who, day) for who in TERMS)
        assert cents_of(aging["totals"], "outstanding") == owed

    def check_statement(self, who, start, end):
        dates = {"date_from": self.farm.day(start), "date_to": self.farm.day(end)}
        statement = self.get(f"/customers/{self.ids[who]}/statement", limit=100, **dates)
        balance, entries = self.book.owed(who, start - 1), []
        assert cents_of(statement, "opening_balance") == balance
        for day, record, change in self.book.entries(who):
            if start <= day <= end:
                balance += change
                entries.append((record.id, balance))
        assert [(row["id"], cents_of(row, "balance")) for row in statement["items"]] == entries
        assert cents_of(statement, "closing_balance") == self.book.owed(who, end)


async def test_the_book_agrees_with_the_model_after_every_step(new_farm, set_clock):
    set_clock("2026-06-15T12:00Z")
    loop, outcomes = asyncio.get_running_loop(), Counter()

    def run(call):  # Hypothesis is synchronous, so it has a thread while the server has the loop.
        return asyncio.run_coroutine_threadsafe(call, loop).result()

    @seed(1)
    def machine():
        return Bookkeeping(run, new_farm, outcomes)

    effort = settings(
        max_examples=14,
        stateful_step_count=40,
        deadline=None,
        database=None,
        phases=["generate"],
        suppress_health_check=list(HealthCheck),
    )
    await asyncio.to_thread(run_state_machine_as_test, machine, settings=effort)

    assert outcomes.keys() >= WRITES | REFUSALS, "The run missed part of the book."
