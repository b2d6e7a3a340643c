"""A farm with a record of every kind, and a marker in every free-text field that REST takes."""

from collections import defaultdict

from cluckwork.core.access import ROLES
from tests.guards.surface import API, assembled, is_text, json_fields, leaf, operation_of

MARKER = "planted"
# Any other text that a route takes counts as free, until someone adds it here.
_NAMES = {"name", "unit", "customer_id", "product_id", "grade_id", "flock_id", "order_id"}
_CODES = {"currency", "timezone", "locale"}
_FIGURES = {"amount", "price", "unit_price", "credit_limit"}
_PERCENTAGES = {"discount_percent", "max_discount_percent"}


def free_text_fields(route):
    return [
        path
        for path, schema in json_fields(operation_of(route).get("requestBody", {}))
        if (is_text(schema) or schema.get("format") == "email")
        and leaf(path) not in _NAMES | _CODES | _FIGURES | _PERCENTAGES
    ]


class Books:
    """`ids` holds the records by their part in the story, and `staff` a client for each role."""

    @classmethod
    async def open(cls, farm, rounds=1):
        books = cls()
        books.farm, books.ids, books.planted = farm, {}, defaultdict(dict)
        books.staff = {role: await farm.client(role) for role in ROLES if role != "owner"}
        books.staff["owner"] = farm.owner
        books.rounds = 0
        for _ in range(rounds):
            await books.write_up()
        return books

    async def write_up(self):
        """Add one more set of records. Amounts are whole, so any currency will do."""
        self.rounds += 1
        await self._registers()
        await self._production()
        await self._sales()
        version = (await self.farm.owner.get("/farm"))["version"]
        self.ids |= {"today": self.farm.day(), "farm_version": version}

    async def write(self, path, method="POST", /, **body):
        route = assembled().route_at(method, API + path)
        for field in free_text_fields(route):
            holder, _, name = field.rpartition(".")
            if not holder or holder in body:
                marker = f"{MARKER}.{route.name}.{field}@farm.example"
                body.get(holder, body)[name] = self.planted[route.name][field] = marker
        return (await getattr(self.farm.owner, method.lower())(path, **body))["id"]

    def name(self, part):
        return f"{part} {self.rounds} of {self.farm.code}"

    async def _registers(self):
        ids, placed = self.ids, {"placement_date": self.farm.day(-60), "initial_count": 900}
        kinds = {"customer": {}, "product": {}, "grade": {}, "unit": {"eggs": 6}, "flock": placed}
        for kind, fields in kinds.items():
            for part in (kind, f"spare_{kind}", f"archived_{kind}"):
                ids[part] = await self.write(f"/{kind}s", name=self.name(part), **fields)
            if kind == "flock":
                await self.write(f"/flocks/{ids['archived_flock']}/deplete")
            await self.write(f"/{kind}s/{ids[f'archived_{kind}']}/archive")
        eggs = {"grade_id": ids["grade"], "unit": "tray", "price": "100"}
        await self.write(f"/products/{ids['product']}", "PATCH", version=1, **eggs)
        await self.write(f"/customers/{ids['customer']}", "PATCH", version=1, credit_limit="5000")
        await self.write(f"/flocks/{ids['flock']}", "PATCH", version=1)

    async def _production(self):
        ids, day, flock = self.ids, self.farm.day, f"/flocks/{self.ids['flock']}"

        async def lay(days_ago, eggs=600, submit=True):
            grades = [{"grade_id": ids["grade"], "quantity": eggs}]
            fields = {"date": day(-days_ago), "grades": grades, "submit": submit}
            return await self.write("/daily-entries", flock_id=ids["flock"], **fields)

        await lay(6, eggs=20)  # Less than a tray, so that the first order draws on two lots.
        await lay(5, eggs=850)
        await self.write(f"/daily-entries/{await lay(4)}/correct", version=1, cracked=3)
        await self.write(f"/daily-entries/{await lay(3)}/void")
        ids["entry"], ids["draft_entry"] = await lay(2), await lay(1, submit=False)
        ids["lot"] = await self.write("/stock/lots", grade_id=ids["grade"], quantity=300)
        await self.write(f"/stock/lots/{ids['lot']}/movements", kind="breakage", quantity=4)
        for _ in range(2):
            await self.write(f"{flock}/movements", kind="cull", birds=2)
            mistaken = ids.get("withdrawal")
            dates = {"date_from": day(-30), "date_to": day(-20)}
            ids["withdrawal"] = await self.write(f"{flock}/withdrawals", **dates)
        await self.write(f"/withdrawals/{mistaken}/void")

    async def _sales(self):
        ids, cash = self.ids, {"amount": "10", "method": "cash"}
        lines = [{"product_id": ids["product"], "quantity": 2, "unit_price": "90"}]
        order = {"lines": lines, "discount_reason": "other"}

        async def sell(customer, **more):
            return await self.write("/sales", customer_id=ids[customer], **order, **more)

        ids["order"] = await sell("customer", confirm=True, payment=dict(cash))
        ids["payment"] = await self.write(f"/sales/{ids['order']}/payments", **cash)
        await self.write(f"/customers/{ids['customer']}/credit-notes", amount="5")
        mistaken = await self.write(f"/customers/{ids['customer']}/payments", **cash)
        await self.write(f"/payments/{mistaken}/void")
        ids["draft"] = await sell("customer")
        await self.write(f"/sales/{ids['draft']}", "PATCH", version=1)
        confirmation = {"discount_reason": "other", "payment": dict(cash)}
        await self.write(f"/sales/{await sell('customer')}/confirm", **confirmation)

        for part in ("debtor", "creditor"):
            ids[part] = await self.write("/customers", name=self.name(part))
        await self.write(f"/sales/{await sell('debtor', confirm=True)}/void")
        ids["unpaid_order"] = await sell("debtor", confirm=True)
        creditor = f"/customers/{ids['creditor']}"
        await self.write(
            f"{creditor}/payments", amount="50", method="card", keep_surplus_as_credit=True
        )
        await self.write(f"{creditor}/refunds", **cash)


async def move_money(books):
    """Take two customers from debt into credit by every means, and change nothing else."""
    owner, ids = books.farm.owner, books.ids
    await owner.post(f"/payments/{ids['payment']}/void", reason="It bounced")
    for customer in ("customer", "debtor"):
        account = f"/customers/{ids[customer]}"
        await owner.post(f"{account}/credit-notes", amount="3")
        paid = {"amount": "900", "method": "cash", "keep_surplus_as_credit": True}
        await owner.post(f"{account}/payments", **paid)
        await owner.post(f"{account}/refunds", amount="1", method="cash")
