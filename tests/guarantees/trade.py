"""Mixed writes that are retried until they are answered, and a tally to hold the books against."""

import asyncio
import itertools
from collections import Counter
from contextlib import asynccontextmanager
from decimal import Decimal
from random import Random

from cluckwork.oversight.verification import verify
from tests.guarantees.retrying import Retrying
from tests.support.farm import refusal

OPENING_EGGS, EGG_PRICE = 10_000_000, Decimal("0.25")
OPENING_FEED = 1_000_000
MEANT = {"allow_duplicate": True, "allow_unusual": True}


async def everything(client, path, **filters):
    page = await client.get(path, limit=100, **filters)
    items = page["items"]
    while not page["complete"]:
        page = await client.get(path, limit=100, cursor=page["next_cursor"], **filters)
        items += page["items"]
    return items


class Trade(Retrying):
    """The tally counts only what a server has acknowledged."""

    @classmethod
    async def open(cls, farm):
        trade, owner = cls(), farm.owner
        trade.farm, trade.writes, trade._progress = farm, 0, asyncio.Condition()
        trade.orders, trade.payments, trade.expenses, trade.mailed = [], [], [], []
        trade.invoices, trade.credit_notes = {}, {}
        trade.owed, trade.cash, trade.eggs, trade.feed = Counter(), 0, OPENING_EGGS, OPENING_FEED
        *trade.customers, trade.debtor = [
            (await owner.post("/customers", name=name, email=f"{name}@buyer.example"))["id"]
            for name in "ABC"
        ]
        await owner.post("/products", name="Egg", price=str(EGG_PRICE), grade="Large", unit="egg")
        await owner.post("/stock/lots", grade="Large", quantity=OPENING_EGGS, unit="egg")
        await owner.post("/flocks", name="Hens", placement_date=farm.day(-9), initial_count=10**6)
        await owner.write("save_supplies", items=[{"name": "Mash", "kind": "feed", "unit": "kg"}])
        feed = [{"supply": "Mash", "quantity": OPENING_FEED, "amount": "333333.33"}]
        bought = await owner.write("record_expense", category="Feed", lines=feed, paid_by="card")
        trade.expenses.append(bought["id"])
        return trade

    def every_write(self):
        return [
            *(self._sell, self._sell_for_cash, self._sell_at_the_gate, self.confirm, self._deliver),
            *(self._correct, self._void, self._take_back, self._write_off, self._pay, self._bounce),
            *(self._collect, self._break, self._spend, self._use_feed),
        ]

    @asynccontextmanager
    async def going_on(self, *doors, writes=None):
        """One writer for each list of clients. It sends each write through all of them at once."""
        over, writes = asyncio.Event(), writes or self.every_write()
        turns = itertools.cycle(writes)

        async def writer(clients, chance):
            while not over.is_set():
                await next(turns)(clients, chance.choice(self.customers), chance.randint(1, 99))
                async with self._progress:
                    self.writes += 1
                    self._progress.notify_all()

        async with asyncio.TaskGroup() as writers:
            for seed, clients in enumerate(doors):
                writers.create_task(writer(clients, Random(seed)))
            yield
            over.set()

    async def after(self, writes):
        goal = self.writes + writes
        async with self._progress:
            await self._progress.wait_for(lambda: self.writes >= goal)

    async def check(self):
        owner = self.farm.owner
        for path, tallied, number, series, given in (
            ("/sales", self.orders, "invoice_number", "INV", self.invoices),
            ("/payments", self.payments, "number", "CN", self.credit_notes),
        ):
            stored = await everything(owner, path)
            assert sorted(each["id"] for each in stored) == sorted(tallied)
            assert {each["id"]: each[number] for each in stored if each[number]} == given
            assert sorted(given.values()) == [f"{series}-{n + 1:05}" for n in range(len(given))]
        expenses = await everything(owner, "/expenses")
        assert sorted(each["id"] for each in expenses) == sorted(self.expenses)
        balances = await everything(owner, "/customers/balances")
        assert (
            Counter({b["customer_id"]: _decimal(b["outstanding"]) for b in balances}) == self.owed
        )
        accounts = (await owner.tool("read_cash"))["items"]
        assert [_decimal(a["balance"]) for a in accounts if a["kind"] == "cash"] == [self.cash]
        assert sum(each["available"] for each in await everything(owner, "/stock")) == self.eggs
        (mash,) = (await owner.tool("read_supplies"))["items"]
        assert Decimal(mash["on_hand"]) == self.feed
        audited = await everything(owner, "/audit", kind="payment")
        created = [each["record_id"] for each in audited if each["action"] == "created"]
        assert sorted(created) == sorted(self.payments)
        assert await verify(self.farm.ctx) == []

    async def confirm(self, clients, customer, eggs):
        """Both the dry run and the refused confirmation take a number, and must give it back."""
        draft = await self._draft(clients, customer, eggs)
        move = {"id": draft["id"], "to": "confirmed"}
        await self.by_tool(clients, "transition_sales_order", dry_run=True, **move)
        too_many = _sale(customer, 2 * OPENING_EGGS)
        refused = await refusal(self.by_rest(clients, "/sales", confirm=True, **too_many))
        assert refused.code == "insufficient_stock"
        self._sold(await self.by_tool(clients, "transition_sales_order", **move), customer, eggs)

    async def mail(self, clients, customer, eggs):
        order = await self._sell(clients, customer, eggs)
        await self.by_tool(clients, "share_document", kind="invoice", id=order["id"], send=True)
        self.mailed.append(order["invoice_number"])

    async def _draft(self, clients, customer, eggs):
        draft = await self.by_rest(clients, "/sales", confirm=False, **_sale(customer, eggs))
        self.orders.append(draft["id"])
        return draft

    def _sold(self, order, customer, eggs):
        self.invoices[order["id"]] = order["invoice_number"]
        self.owed[customer] += eggs * EGG_PRICE
        self.eggs -= eggs

    def _paid(self, payment, customer, amount):
        self.payments.append(payment["id"])
        self.owed[customer] -= amount
        self.cash += amount

    async def _sell(self, clients, customer, eggs):
        order = await self.by_rest(clients, "/sales", confirm=True, **_sale(customer, eggs))
        self.orders.append(order["id"])
        self._sold(order, customer, eggs)
        return order

    async def _sell_for_cash(self, clients, customer, eggs):
        sale = _sale(customer, eggs) | {"payment": {"method": "cash"}}
        order = await self.by_tool(clients, "record_sale", **sale, **MEANT)
        self.orders.append(order["id"])
        self._sold(order, customer, eggs)
        self._paid(order["payment"], customer, eggs * EGG_PRICE)

    async def _sell_at_the_gate(self, clients, _, eggs):
        await self._sell_for_cash(clients, None, eggs)

    async def _deliver(self, clients, customer, eggs):
        draft = await self._draft(clients, customer, eggs + 1)
        lines = _sale(customer, eggs)["lines"]
        done = await self.by_tool(
            clients, "record_delivery", order=draft["id"], lines=lines, **MEANT
        )
        self._sold(done, customer, eggs)

    async def _correct(self, clients, customer, eggs):
        order = await self._sell(clients, customer, eggs)
        prices = [{"product": "Egg", "unit_price": str(2 * EGG_PRICE)}]
        await self.by_tool(clients, "correct_sale", id=order["id"], prices=prices, reason="Dearer")
        self.owed[customer] += eggs * EGG_PRICE

    async def _void(self, clients, customer, eggs):
        path = f"/sales/{(await self._sell(clients, customer, eggs))['id']}/void"
        await self.by_rest(clients, path, reason="Twice", keep_payments_as_credit=True)
        self.owed[customer] -= eggs * EGG_PRICE
        self.eggs += eggs

    async def _take_back(self, clients, customer, eggs):
        order = await self._sell(clients, customer, eggs + 1)
        back = _sale(customer, eggs) | {"order": order["id"], "restock": True}
        note = await self.by_tool(clients, "record_credit", **back, **MEANT)
        self.payments.append(note["id"])
        self.credit_notes[note["id"]] = note["number"]
        self.owed[customer] -= eggs * EGG_PRICE
        self.eggs += eggs

    async def _write_off(self, clients, _, eggs):
        debt = {"order": (await self._sell(clients, self.debtor, eggs))["id"], "kind": "write_off"}
        self.payments.append((await self.by_tool(clients, "record_credit", **debt, **MEANT))["id"])
        self.owed[self.debtor] -= eggs * EGG_PRICE

    async def _pay(self, clients, customer, number):
        amount = Decimal(number) / 4
        payment = {"amount": str(amount), "method": "cash", "keep_surplus_as_credit": True}
        paid = await self.by_tool(clients, "record_payment", customer=customer, **payment, **MEANT)
        self._paid(paid, customer, amount)
        return paid

    async def _bounce(self, clients, customer, number):
        payment = await self._pay(clients, customer, number)
        await self.by_tool(clients, "transition_payment", id=payment["id"], to="returned")
        self.owed[customer] += Decimal(number) / 4
        self.cash -= Decimal(number) / 4

    async def _collect(self, clients, _, eggs):
        grades = [{"grade": "Large", "quantity": eggs, "unit": "egg"}]
        entry = {"flock": "Hens", "grades": grades, "mode": "add", "submit": True}
        await self.by_rest(clients, "/daily-entries", **entry)
        self.eggs += eggs

    async def _break(self, clients, _, eggs):
        broken = {"grade": "Large", "kind": "breakage", "quantity": eggs, "unit": "egg"}
        await self.by_tool(clients, "record_stock_change", **broken, **MEANT)
        self.eggs -= eggs

    async def _spend(self, clients, _, amount):
        spent = {"category": "Wages", "amount": str(amount), "paid_by": "cash"}
        self.expenses.append(
            (await self.by_tool(clients, "record_expense", **spent, **MEANT))["id"]
        )
        self.cash -= amount

    async def _use_feed(self, clients, _, kg):
        await self.by_tool(clients, "record_supply_use", supply="Mash", quantity=kg, **MEANT)
        self.feed -= kg


def _sale(customer, eggs):
    return {"customer": customer, "lines": [{"product": "Egg", "quantity": eggs}]}


def _decimal(money):
    return Decimal(money["amount"])
