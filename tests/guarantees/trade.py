"""Mixed writes that are retried until they are answered, and a tally to hold the books against."""

import asyncio
import itertools
from collections import Counter
from contextlib import asynccontextmanager
from decimal import Decimal
from random import Random

import httpx2

from cluckwork.oversight.verification import verify
from tests.support.farm import Refused, _data
from tests.support.process import PATIENCE_SECONDS

OPENING_EGGS, EGG_PRICE = 10_000_000, Decimal("0.25")


async def everything(client, path, **filters):
    page = await client.get(path, limit=100, **filters)
    items = page["items"]
    while not page["complete"]:
        page = await client.get(path, limit=100, cursor=page["next_cursor"], **filters)
        items += page["items"]
    return items


class Trade:
    """The tally counts only what a server has acknowledged."""

    @classmethod
    async def open(cls, farm):
        trade, owner = cls(), farm.owner
        trade.farm, trade.retries, trade.writes = farm, 0, 0
        trade.orders, trade.payments, trade.owed, trade.eggs = [], [], Counter(), OPENING_EGGS
        trade.customers = [(await owner.post("/customers", name=name))["id"] for name in "ABC"]
        await owner.post("/products", name="Egg", price=str(EGG_PRICE), grade="Large", unit="egg")
        await owner.post("/stock/lots", grade="Large", quantity=OPENING_EGGS, unit="egg")
        await owner.post("/flocks", name="Hens", placement_date=farm.day(-9), initial_count=10**6)
        trade._keys, trade._progress = itertools.count(), asyncio.Condition()
        return trade

    @asynccontextmanager
    async def going_on(self, *doors):
        """One writer for each list of clients. It sends each write through all of them at once."""
        over = asyncio.Event()

        async def writer(clients, chance):
            while not over.is_set():
                write = chance.choice([self._sell, self._sell_for_cash, self._pay, self._collect])
                await write(clients, chance.choice(self.customers), chance.randint(1, 99))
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
        for path, tallied in (("/sales", self.orders), ("/payments", self.payments)):
            assert sorted(each["id"] for each in await everything(owner, path)) == sorted(tallied)
        balances = await everything(owner, "/customers/balances")
        owed = {each["customer_id"]: Decimal(each["outstanding"]["amount"]) for each in balances}
        assert Counter(owed) == self.owed
        assert sum(each["available"] for each in await everything(owner, "/stock")) == self.eggs
        audited = await everything(owner, "/audit", kind="payment")
        assert sorted(each["record_id"] for each in audited) == sorted(self.payments)
        assert await verify(self.farm.ctx) == []

    async def _sell(self, clients, customer, eggs):
        sale = {"customer": customer, "lines": [{"product": "Egg", "quantity": eggs}]}
        order = await self._by_rest(clients, "/sales", confirm=True, **sale)
        self.orders.append(order["id"])
        self.owed[customer] += eggs * EGG_PRICE
        self.eggs -= eggs

    async def _sell_for_cash(self, clients, customer, eggs):
        sale = {"customer": customer, "lines": [{"product": "Egg", "quantity": eggs}]}
        paid = {"payment": {"method": "cash"}}
        order = await self._by_tool(clients, "record_sale", **sale, **paid)
        self.orders.append(order["id"])
        self.payments.append(order["payment"]["id"])
        self.eggs -= eggs

    async def _pay(self, clients, customer, number):
        amount = Decimal(number) / 4
        payment = {"amount": str(amount), "method": "cash", "keep_surplus_as_credit": True}
        receipt = await self._by_tool(clients, "record_payment", customer=customer, **payment)
        self.payments.append(receipt["id"])
        self.owed[customer] -= amount

    async def _collect(self, clients, _, eggs):
        grades = [{"grade": "Large", "quantity": eggs, "unit": "egg"}]
        entry = {"flock": "Hens", "grades": grades, "mode": "add", "submit": True}
        await self._by_rest(clients, "/daily-entries", **entry)
        self.eggs += eggs

    async def _by_rest(self, clients, path, **body):
        headers = {"Idempotency-Key": str(next(self._keys))}

        async def send(client):
            return _data(await client.request("POST", path, headers, json=body))

        return await self._agreed(clients, send)

    async def _by_tool(self, clients, tool, **arguments):
        key = str(next(self._keys))
        return await self._agreed(
            clients, lambda c: c.write(tool, idempotency_key=key, allow_duplicate=True, **arguments)
        )

    async def _agreed(self, clients, send):
        replies = await asyncio.gather(*(self._answered(client, send) for client in clients))
        assert len({reply["id"] for reply in replies}) == 1
        return replies[0]

    async def _answered(self, client, send):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                try:
                    return await send(client)
                except httpx2.TransportError:
                    pass
                except Refused as refused:
                    if refused.code != "unavailable":
                        raise
                self.retries += 1
                await asyncio.sleep(0.1)
