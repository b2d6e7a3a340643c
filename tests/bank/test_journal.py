import asyncio
from collections import Counter
from contextlib import ExitStack, suppress
from datetime import timedelta
from random import Random

import pytest

from cluckwork.demo.folder import sample_farm
from cluckwork.identity import farms
from tests.bank.audit import audit, pack, transactions
from tests.support.farm import Client, Refused, refusal
from tests.support.server import serving

METHODS = ["cash", "bank_transfer", "mobile_payment", "other"]
ACCOUNTS = ["cash", "bank", "mobile"]


class RandomBooks:
    """Each step is tried with random figures and dates. The product refuses those it should."""

    def __init__(self, office, seed):
        self.office, self.chance, self.made = office, Random(seed), []
        self.done = Counter()

    def money(self, most=90):
        return f"{self.chance.randint(50, most * 100) / 100:.2f}"

    def one_of(self, path):
        return self.chance.choice([id for each, id in self.made if each == path] or [None])

    def steps(self):
        pick, money = self.chance.choice, self.money
        day = self.office.day(-pick([0, self.chance.randint(0, 80)]))
        theirs = f"/customers/{pick(self.customers)}"
        paid = {"payment_date": day, "amount": money(30)}
        moved = paid | {"method": pick(METHODS)}
        spent = {"date": day, "amount": money(), "tax_rate_id": pick(["VAT", None])}
        cost = spent | {"category_id": pick(["Repairs", "Birds"])}
        mill = {"supplier_id": "Valley Mill"}
        how = pick([mill, {"paid_by": pick(METHODS)}])
        goods = [{"product_id": p, "quantity": 3, "unit_price": money()} for p in ("Manure", "Hen")]
        sale = {"customer_id": pick(self.customers), "lines": goods, "order_date": day}
        feed = [{"supply_id": "Mash", "quantity": "70", "amount": money(20)}]
        cash = {"date": day, "amount": money(), "account_id": pick(ACCOUNTS)}
        opening = {"customer_id": pick(self.customers), "amount": money(), "date": day}
        path, id = pick(self.made or [("/sales", None)])
        surplus = {"keep_surplus_as_credit": True}
        return {
            "sale": ("/sales", sale | {"confirm": True}),
            "payment": (f"{theirs}/payments", moved | surplus | {"amount": money(500)}),
            "credit note": (f"{theirs}/credit-notes", paid),
            "refund": (f"{theirs}/refunds", moved | {"payment_date": self.office.day()}),
            "write-off": (f"{theirs}/write-offs", paid | {"payment_date": self.office.day()}),
            "return": (f"/payments/{self.one_of('payment')}/return", {}),
            "opening": (
                "/opening-balances",
                {"items": [opening | {"credit": pick([True, False])}]},
            ),
            "expense": ("/expenses", cost | pick([how, {}])),
            "spread": ("/expenses", cost | how | {"spread_months": pick([2, 7])}),
            "supplier's credit": ("/expenses", cost | how | {"credit": True}),
            "supplies": ("/expenses", spent | how | {"lines": feed, "amount": "20.01"}),
            "use": ("/supply-uses", {"supply_id": "Mash", "quantity": "33.333", "date": day}),
            "pay": ("/supplier-payments", mill | surplus | cash),
            "transfer": ("/cash-movements", cash | {"kind": "transfer"}),
            "own money": ("/cash-movements", cash | {"kind": pick(["drawing", "deposit"])}),
            "count": ("/cash-movements", cash | {"kind": "count"}),
            "void": (f"{'/payments' if path == 'payment' else path}/{id}/void", {"reason": "No"}),
        }

    async def write(self, rounds):
        post = self.office.owner.post
        await post("/tax-rates", name="VAT", percent="16")
        await post("/products", name="Manure", tax_rate_id="VAT")
        await post("/products", name="Hen")
        self.customers = [(await post("/customers", name=name))["id"] for name in "ABC"]
        names = list(self.steps()) * rounds
        self.chance.shuffle(names)
        for name in names:
            path, body = self.steps()[name]
            with suppress(Refused):
                made = await post(path, **{k: v for k, v in body.items() if v is not None})
                self.done[name] += 1
                if name not in ("void", "return", "opening"):
                    kind = "/payments" if path.startswith("/customers") else path
                    self.made.append(("payment" if name == "payment" else kind, made["id"]))


@pytest.mark.parametrize("seed", range(3))
async def test_beancount_agrees_with_the_reports_of_random_books(office, seed):
    books = RandomBooks(office, seed)
    await books.write(rounds=8)
    assert books.done.keys() == books.steps().keys()
    held = await audit(office.owner, office.day(-100), office.day(), until_today=True)
    assert all(held[name] for name in ("Assets:Prepaid", "Liabilities:Tax:On-sales"))
    await audit(office.owner, office.day(-50), office.day(-20))
    await audit(office.owner, office.day(-19), office.day())


async def test_beancount_agrees_with_the_reports_of_the_demo_farm(tmp_path):
    with ExitStack() as held:
        sample = await asyncio.to_thread(held.enter_context, sample_farm(tmp_path / "demo"))
        async with serving(sample.database_url) as server:
            owner = Client(server, sample.token, "", None)
            today = (await farms.operate(server.db, "demo")).farm.today()
            books = await audit(owner, str(today - timedelta(900)), str(today), until_today=True)
            assert books["Income:Sales"] < 0
            await audit(owner, str(today - timedelta(60)), str(today - timedelta(30)))


async def test_what_people_typed_stays_text(office):
    typed = '=1+1 "\\\n2020-01-01 open Assets:Evil\ninclude "nothing'
    names = ['=cmd|" \\', "飼料", "cmd", "ßeta", "!!", "ⓐ é", "written off", "٣ x"]
    for name in names:
        await office.owner.post("/expense-categories", name=name)
        await office.owner.post("/suppliers", name=name)
        await office.spend("5", category=name, supplier=name, reference=typed)
    entries = await transactions(office.owner)
    assert [each.payee for each in entries] == names
    assert {each.narration for each in entries} == {f"Bill {' '.join(typed.split())}"}
    assert len({each.postings[0].account for each in entries}) == len(names)
    tables = await pack(office.owner)
    assert {tables[name][0]["reference"][:2] for name in ("purchases", "journal")} == {"'="}


async def test_the_pack_is_named_by_its_period_and_needs_the_cost_scope(office):
    dates = {"date_from": "2024-10-01", "date_to": "2024-12-31"}
    link = await office.owner.tool("prepare_export", data_set="accountant", **dates)
    assert "data_set=accountant" in link["url"]
    response = await office.owner.request("GET", "/exports/accountant", params=dates)
    assert all(day in response.headers["content-disposition"] for day in dates.values())
    old = await office.farm.client("manager", ["farm:read", "farm:manage"])
    for name in ("accountant", "journal", "bank-lines"):
        assert (await refusal(old.get(f"/exports/{name}"))).status == 403
