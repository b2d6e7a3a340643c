"""Tax on sales, by example and against a model that shares no code with the book."""

import random
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

import pytest

from cluckwork.core.service import writes
from cluckwork.oversight.verification import verify
from tests.support.farm import refusal
from tests.support.shop import Shop, amount, amounts, sold, trays

RATES = {"Zero": "0", "Low": "5.5", "Odd": "8.875", "Full": "20"}


@pytest.fixture
async def taxed(shop):
    await shop.client.write("save_tax_rates", items=[{"name": "VAT", "percent": "10"}])
    manure = {"name": "Manure", "price": "1.05", "tax_rate": "VAT"}
    await shop.client.write("save_products", items=[manure])


def by_percent(side):
    return {each["percent"]: amounts(each, "net", "tax") for each in side["items"]}


async def test_tax_is_on_the_sum_of_a_rates_lines_and_is_no_sale(shop, maria, taxed):
    lines = sold(1, "Manure") * 3 + sold(1, "Goods", unit_price="2")
    sale = await shop.client.write("record_sale", customer="Maria", lines=lines)
    assert amounts(sale, "subtotal", "tax", "total") == ["5.15", "0.32", "5.47"]
    assert await shop.owed_by(maria) == "5.47"
    for group_by in ("day", "customer", "product"):
        summary = await shop.client.get("/reports/sales", group_by=group_by)
        assert amount(summary["totals"], "sales") == "5.15"
        assert sum(Decimal(amount(each, "sales")) for each in summary["items"]) == Decimal("5.15")


async def test_lines_freeze_their_rate_and_whether_it_is_included(shop, maria, taxed):
    draft = await shop.draft(maria, lines=trays(100, "Manure"))
    await shop.client.write("save_tax_rates", items=[{"name": "VAT", "percent": "20"}])
    await shop.set_farm(prices_include_tax=True)
    assert amounts(await shop.move(draft, "confirm"), "tax", "total") == ["10.50", "115.50"]
    later = await shop.sell(maria, lines=trays(100, "Manure"))
    assert amounts(later, "subtotal", "tax", "total") == ["87.50", "17.50", "105.00"]
    sales = (await shop.client.tool("read_tax_summary"))["sales"]
    assert by_percent(sales) == {10: ["105.00", "10.50"], 20: ["87.50", "17.50"]}


async def test_an_exempt_customer_is_charged_no_tax(shop, maria, taxed):
    school = await shop.customer("School", tax_exempt=True)
    sale = await shop.sell(school, lines=trays(100, "Manure"))
    assert amounts(sale, "tax", "total") == ["0.00", "105.00"]
    moved = await shop.move(sale, "correct", customer_id=maria, reason="Wrong customer")
    assert amounts(moved, "tax", "total") == ["10.50", "115.50"]
    draft = await shop.edit(await shop.draft(maria, lines=trays(100, "Manure")), customer_id=school)
    assert amount(draft, "total") == "105.00"

    sales = await shop.farm.client("sales")
    assert (await refusal(sales.post("/customers", name="Ben", tax_exempt=True))).status == 403


async def test_a_farm_with_no_rates_sees_no_tax(shop, maria, visit):
    await shop.set_farm(prices_include_tax=True)
    sale = await shop.sell(maria, "10")
    assert amounts(sale, "subtotal", "tax", "total") == ["10.00", None, "10.00"]
    owner = await visit(shop.client)
    for path in (
        f"/orders/{sale['id']}",
        "/orders/new",
        "/settings/products/new",
        "/customers/new",
    ):
        assert "tax" not in (await owner.get(path)).text.partition("<main")[2].lower(), path


async def test_the_summary_sets_purchases_against_sales_for_those_who_see_costs(shop, maria, taxed):
    await shop.sell(maria, lines=trays(100, "Manure"))
    await shop.move(await shop.sell(maria, lines=trays(7, "Manure")), "void", reason="Twice")
    await shop.draft(maria, lines=trays(9, "Manure"))
    expense = {"category": "Feed", "amount": "44", "tax_rate": "VAT", "paid_by": "cash"}
    await shop.client.write("record_expense", **expense)

    summary = await shop.client.tool("read_tax_summary")
    assert by_percent(summary["purchases"]) == {10: ["40.00", "4.00"]}
    assert (amount(summary["sales"], "tax"), amount(summary, "tax_due")) == ("10.50", "6.50")
    for client in (await shop.farm.client("sales"), await shop.farm.client("owner", ["farm:read"])):
        summary = await client.tool("read_tax_summary")
        assert (summary["purchases"], summary["tax_due"]) == (None, None)


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE order_lines SET tax_percent = 11", "differs from its rates"),
        ("UPDATE order_lines SET unit_price_minor = 106", "quantities and prices"),
        ("UPDATE orders SET tax_minor = 0", "differs from its lines"),
        ("UPDATE number_series SET last = 2", "have a gap"),
    ],
)
async def test_verify_notices_wrong_amounts_and_numbers(farm, damage, finding):
    @writes("test.damage")
    async def run(tx) -> None:
        await tx.execute(damage)

    shop = await Shop.open(farm)
    await farm.owner.post("/tax-rates", name="VAT", percent="10")
    await farm.owner.post("/products", name="Manure", price="1.05", tax_rate_id="VAT")
    await shop.sell(await shop.customer(), lines=trays(100, "Manure"))
    assert await verify(farm.ctx) == []
    await run(farm.ctx)
    assert any(finding in each for each in await verify(farm.ctx))


def modelled(lines, coin, included):
    """Each rate's net and tax, by the rule as an accountant would work it."""
    sums = Counter()
    for line in lines:
        exact = Decimal(line["quantity"]) * Decimal(line["unit_price"])
        sums[RATES.get(line["product_id"])] += exact.quantize(coin, ROUND_HALF_UP)
    figures = {}
    for rate, priced in sums.items():
        percent = Decimal(rate or 0)
        tax = (priced * percent / (100 + percent * included)).quantize(coin, ROUND_HALF_UP)
        figures[rate and float(rate)] = (priced - tax * included, tax)
    return figures


@pytest.mark.parametrize("included", [False, True], ids=["excluded", "included"])
@pytest.mark.parametrize(("currency", "digits"), [("JPY", 0), ("USD", 2), ("KWD", 3)])
async def test_tax_agrees_with_a_model_and_crediting_everything_leaves_nothing(
    new_farm, currency, digits, included
):
    shop, rng = await Shop.open(await new_farm(currency=currency)), random.Random(digits + included)
    client, coin = shop.client, Decimal(1).scaleb(-digits)
    await shop.set_farm(prices_include_tax=included)
    for name, percent in RATES.items():
        await client.post("/tax-rates", name=name, percent=percent)
        await client.post("/products", name=name, tax_rate_id=name)
    buyer, orders, nets, taxes = await shop.customer(), [], Counter(), Counter()

    async def summary():
        items = (await client.get("/reports/tax"))["sales"]["items"]
        return {e["percent"]: tuple(map(Decimal, amounts(e, "net", "tax"))) for e in items}

    for _ in range(10):
        lines = [
            {
                "product_id": rng.choice([*RATES, "Goods"]),
                "quantity": str(Decimal(rng.choice([1000, 3000, rng.randint(500, 9999)])) / 1000),
                "unit_price": str(rng.randint(10, 3000) * coin),
            }
            for _ in range(rng.randint(1, 6))
        ]
        order, figures = await shop.sell(buyer, lines=lines), modelled(lines, coin, included)
        net, tax = map(sum, zip(*figures.values(), strict=True))
        assert list(map(Decimal, amounts(order, "subtotal", "tax", "total"))) == [
            net,
            tax,
            net + tax,
        ]
        orders.append((order, figures))
        nets.update({rate: each[0] for rate, each in figures.items()})
        taxes.update({rate: each[1] for rate, each in figures.items()})
    assert await summary() == {rate: (nets[rate], taxes[rate]) for rate in nets}

    for order, figures in orders:
        total, before = Decimal(amount(order, "total")), await summary()
        part = rng.randint(1, int(total / coin) - 1) * coin
        await shop.credit(buyer, str(part), order_id=order["id"])
        after = await summary()
        for rate, (_, tax) in figures.items():
            taken_back = before[rate][1] - after.get(rate, (0, 0))[1]
            assert abs(taken_back - tax * part / total) <= coin
        await shop.credit(buyer, str(total - part), order_id=order["id"])
    assert set((await summary()).values()) == {(0, 0)}
    assert Decimal(amount((await client.get("/reports/sales"))["totals"], "net")) == 0
    assert await verify(shop.farm.ctx) == []
