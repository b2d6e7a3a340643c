"""A farm with a mill, a feed and two flocks, run through the tools as an assistant would."""

PACKS = [{"name": "bag", "size": "50"}]


def amount(money):
    return money and money["amount"]


class Office:
    """`do` answers every hold with yes. `owner.write` does not."""

    @classmethod
    async def open(cls, farm):
        office = cls()
        office.farm, office.owner, office.day = farm, farm.owner, farm.day
        post = farm.owner.post
        office.mill = await post("/suppliers", name="Valley Mill")
        office.mash = await post("/supplies", name="Mash", kind="feed", unit="kg", packs=PACKS)
        for name in ("House 1", "House 2"):
            await post("/flocks", name=name, placement_date=farm.day(-800), initial_count=5000)
        return office

    async def do(self, tool, /, **arguments):
        return await self.owner.write(tool, allow_unusual=True, allow_duplicate=True, **arguments)

    async def spend(self, amount, days=0, category="Repairs", **more):
        date = more.pop("date", self.day(days))
        return await self.do("record_expense", category=category, amount=amount, date=date, **more)

    async def bill(self, amount, days=0, due=0, **more):
        return await self.spend(
            amount, days, supplier="Valley Mill", due_date=self.day(due), **more
        )

    async def pay(self, amount, days=0, **more):
        more = {"supplier": "Valley Mill", "method": "bank_transfer"} | more
        return await self.do("pay_supplier", amount=amount, date=self.day(days), **more)

    async def buy(self, kg, amount, days=0, **more):
        lines = [{"supply": "Mash", "quantity": kg, "amount": amount}]
        return await self.do("record_expense", lines=lines, date=self.day(days), **more)

    async def use(self, kg, days=0, **more):
        more = {"supply": "Mash", "flock": "House 1"} | more
        return await self.do("record_supply_use", quantity=kg, date=self.day(days), **more)

    async def move(self, kind, amount, days=0, **more):
        date = self.day(days)
        return await self.do("record_cash_movement", kind=kind, amount=amount, date=date, **more)

    async def void(self, path, record):
        return await self.owner.post(f"/{path}/{record['id']}/void", reason="A mistake")

    async def lay(self, eggs, days=0, flock="House 1", **more):
        grades = [{"grade_id": "Large", "quantity": eggs}]
        entry = {"flock_id": flock, "date": self.day(days), "grades": grades, "submit": True}
        return await self.owner.post("/daily-entries", **entry | more)

    async def sell(self, price, days=0, method=None):
        """Manure, which needs no stock."""
        if not hasattr(self, "customer"):
            self.customer = await self.owner.post("/customers", name="Maria")
            await self.owner.post("/products", name="Manure")
        lines = [{"product_id": "Manure", "quantity": 1, "unit_price": price}]
        order = {"customer_id": "Maria", "lines": lines, "order_date": self.day(days)}
        sale = await self.owner.post("/sales", confirm=True, **order)
        if not method:
            return sale
        paid = {"amount": price, "method": method, "payment_date": self.day(days)}
        return await self.owner.post(f"/sales/{sale['id']}/payments", **paid)

    async def profit(self, first=-400, last=0, **more):
        dates = {"date_from": self.day(first), "date_to": self.day(last)}
        return await self.owner.tool("read_profit", **dates | more)

    async def costs(self, first=-400, last=0):
        return amount((await self.profit(first, last))["totals"]["costs"])

    async def cash(self, days=0):
        position = await self.owner.tool("read_cash", date=self.day(days))
        return {each["kind"]: amount(each["balance"]) for each in position["items"]}

    async def store(self):
        (mash,) = (await self.owner.tool("read_supplies", supply="Mash"))["items"]
        return mash

    async def open_bills(self):
        bills = await self.owner.tool("list_expenses", unpaid=True)
        return [amount(each["outstanding"]) for each in bills["items"]]
