"""Short ways to write up a farm's sales through REST, as one of its users."""

from dataclasses import dataclass

from cluckwork.oversight.verification import verify
from tests.support.farm import Client, Farm

differences = verify


def amounts(record, *names):
    """The named sums of money as text, in order."""
    return [record[name] and record[name]["amount"] for name in names]


def amount(record, name="amount"):
    return amounts(record, name)[0]


def column(page, name):
    return [item[name] for item in page["items"]]


async def every_item(read, *args, **filters):
    """Follow the cursors of `read`, such as a client's `get`, to the end."""
    page = await read(*args, **filters)
    items = page["items"]
    while not page["complete"]:
        page = await read(*args, **filters, cursor=page["next_cursor"])
        items += page["items"]
    return items


@dataclass
class Shop:
    """A farm with the product "Goods", which has no list price and draws no stock."""

    farm: Farm
    client: Client

    @classmethod
    async def open(cls, farm):
        await farm.owner.post("/products", name="Goods")
        return cls(farm, farm.owner)

    async def staffed_by(self, role):
        return Shop(self.farm, await self.farm.client(role))

    async def customer(self, name="Maria", **fields):
        return (await self.client.post("/customers", name=name, **fields))["id"]

    async def eggs(self, grade="Large", price="10.00", trays=100, laid_on=None):
        """Add the product "<grade> eggs", sold by the tray, and its opening stock."""
        product = await self.client.post(
            "/products", name=f"{grade} eggs", grade_id=grade, unit="tray", price=price
        )
        laid_on = laid_on or self.farm.day(-400)
        await self.client.post(
            "/stock/lots", grade_id=grade, quantity=trays, unit="tray", laid_on=laid_on
        )
        return product

    async def sell(self, customer, total=None, **fields):
        """A confirmed order of Goods for `total`, unless `lines` or `confirm` say otherwise."""
        lines = [{"product_id": "Goods", "quantity": 1, "unit_price": total}]
        order = {"customer_id": customer, "lines": lines, "confirm": True} | fields
        return await self.client.post("/sales", **order)

    async def draft(self, customer, total=None, **fields):
        return await self.sell(customer, total, confirm=False, **fields)

    async def move(self, order, verb, **fields):
        return await self.client.post(f"/sales/{order['id']}/{verb}", **fields)

    async def edit(self, order, **fields):
        fields = {"version": order["version"]} | fields
        return await self.client.patch(f"/sales/{order['id']}", **fields)

    async def pay_order(self, order, amount, method="cash", **fields):
        return await self.move(order, "payments", amount=amount, method=method, **fields)

    async def pay(self, customer, amount, method="cash", **fields):
        path = f"/customers/{customer}/payments"
        return await self.client.post(path, amount=amount, method=method, **fields)

    async def deposit(self, customer, amount, **fields):
        return await self.pay(customer, amount, keep_surplus_as_credit=True, **fields)

    async def credit(self, customer, amount=None, **fields):
        path = f"/customers/{customer}/credit-notes"
        return await self.client.post(path, amount=amount, **fields)

    async def refund(self, customer, amount, method="cash", **fields):
        path = f"/customers/{customer}/refunds"
        return await self.client.post(path, amount=amount, method=method, **fields)

    async def void_payment(self, payment):
        return await self.client.post(f"/payments/{payment['id']}/void", reason="A mistake")

    async def read(self, order):
        return await self.client.get(f"/sales/{order['id']}")

    async def open_on(self, *orders):
        return [amount(await self.read(order), "outstanding") for order in orders]

    async def owed_by(self, customer):
        return amount(await self.client.get(f"/customers/{customer}/statement"), "closing_balance")

    async def in_stock(self, grade="Large"):
        stock = await self.client.get("/stock")
        return next(row["available"] for row in stock["items"] if row["grade"] == grade)

    async def set_farm(self, **settings):
        version = (await self.client.get("/farm"))["version"]
        return await self.client.patch("/farm", version=version, **settings)


def trays(quantity, product="Large eggs", **fields):
    """The lines of an order for one product."""
    return [{"product_id": product, "quantity": quantity} | fields]


def sold(quantity, product="Large eggs", **fields):
    """The same lines, as a tool takes them."""
    return [{"product": product, "quantity": quantity} | fields]


def unit_prices(order):
    return [amount(line, "unit_price") for line in order["lines"]]
