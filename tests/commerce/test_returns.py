"""Goods that come back, and the tax and numbers of credit notes."""

import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pytest

from cluckwork.oversight.verification import verify
from tests.support.farm import refusal
from tests.support.shop import Shop, amount, trays


async def test_no_more_comes_back_than_was_bought(shop, maria):
    await shop.eggs()
    first, _ = [await shop.sell(maria, lines=trays(count)) for count in (5, 2)]
    note = await shop.credit(maria, lines=trays(5), order_id=first["id"])
    again = shop.credit(maria, lines=trays(1, unit="egg"), order_id=first["id"])
    assert (await refusal(again)).code == "return_exceeds_purchase"
    assert "Only 60 eggs" in (await refusal(shop.credit(maria, lines=trays(3)))).message
    twice_in_one = shop.credit(maria, lines=trays(2) + trays(1))
    assert (await refusal(twice_in_one)).code == "return_exceeds_purchase"
    await shop.void_payment(note)
    assert amount(await shop.credit(maria, lines=trays(7))) == "70.00"


async def test_returning_everything_credits_exactly_what_was_charged(shop, maria):
    await shop.eggs(price="10.00")
    one = {"order_id": (await shop.sell(maria, lines=trays(1)))["id"]}
    pieces = [await shop.credit(maria, lines=trays(n, unit="egg"), **one) for n in (7, 23)]
    assert [amount(each) for each in pieces] == ["2.34", "7.66"]

    mixed = trays(10) + trays(2, unit_price="5")
    for returned in (trays(12), trays(2, unit_price="5") + trays(10, unit_price="10")):
        order = await shop.sell(maria, lines=mixed, discount_reason="volume")
        assert amount(await shop.credit(maria, lines=returned, order_id=order["id"])) == "110.00"
    assert await shop.owed_by(maria) == "0.00"


async def test_a_credit_note_is_not_dated_before_its_order(shop, maria):
    await shop.eggs()
    order, yesterday = await shop.sell(maria, lines=trays(1)), shop.farm.day(-1)
    named = shop.credit(maria, "1", order_id=order["id"], payment_date=yesterday)
    assert (await refusal(named)).code == "before_order"
    goods = shop.credit(maria, lines=trays(1), payment_date=yesterday)
    assert (await refusal(goods)).code == "not_bought"


async def test_good_eggs_go_back_to_stock_once(shop, maria):
    await shop.eggs(trays=10)
    order = await shop.sell(maria, lines=trays(5))
    mistake = await shop.credit(maria, lines=trays(1), restock=True)
    await shop.credit(maria, lines=trays(2), restock=True)
    assert await shop.in_stock() == 240
    await shop.void_payment(mistake)
    assert await shop.in_stock() == 210
    await shop.move(order, "void", reason="Wrong")
    assert (await shop.in_stock(), await shop.owed_by(maria)) == (300, "0.00")


async def test_a_walk_in_sale_is_credited_and_refunded_by_its_order(shop):
    await shop.eggs()
    sale = await shop.client.write(
        "record_sale", lines=[{"product": "Large eggs", "quantity": 2}], payment={"method": "cash"}
    )
    returned = [{"product": "Large eggs", "quantity": 1}]
    await shop.client.write("record_credit", order=sale["id"], lines=returned)
    refund = {"kind": "refund", "amount": "10", "method": "cash"}
    await shop.client.write("record_credit", order=sale["id"], **refund)
    assert amount((await shop.client.get("/payments"))["totals"], "net") == "10.00"


async def test_credit_notes_are_numbered_without_gaps(shop, maria):
    await shop.sell(maria, "100")
    first = await shop.credit(maria, "1")
    await shop.client.write("record_credit", customer=maria, amount="2", dry_run=True)
    assert (await refusal(shop.client.write("record_credit", customer=maria, amount="900"))).code
    await shop.void_payment(first)
    second = await shop.credit(maria, "3")
    assert [first["number"], second["number"]] == ["CN-00001", "CN-00002"]
    (found,) = (await shop.client.get("/payments", reference="cn-00002"))["items"]
    assert found["id"] == second["id"]


@pytest.mark.parametrize("included", [False, True])
@pytest.mark.parametrize(("currency", "digits"), [("JPY", 0), ("USD", 2), ("KWD", 3)])
async def test_tax_comes_back_in_proportion_and_in_the_end_exactly(
    new_farm, currency, digits, included
):
    luck = random.Random(f"{currency}{included}")
    shop = await Shop.open(await new_farm(currency=currency))
    owner, maria = shop.client, await shop.customer()
    percents = {"Manure": Fraction(20), "Straw": Fraction(11, 2), "Goods": Fraction(0)}
    await shop.set_farm(prices_include_tax=included)
    for name in ("Manure", "Straw"):
        rate = {"name": name, "percent": str(float(percents[name]))}
        await owner.write("save_tax_rates", items=[rate])
        await owner.write("save_products", items=[{"name": name, "tax_rate": name}])

    def text(minor):
        return f"{Decimal(minor).scaleb(-digits):f}"

    def minor(money):
        return int(Decimal(money["amount"]).scaleb(digits)) if money else 0

    for _ in range(5):
        bought = {name: (luck.randint(1, 7), luck.randint(50, 999)) for name in percents}
        lines = [trays(n, name, unit_price=text(price))[0] for name, (n, price) in bought.items()]
        order = await shop.sell(maria, lines=lines)
        taxes = {}
        for name, (count, price) in bought.items():
            share = percents[name] / (100 + percents[name] * included)
            taxes[name] = int(count * price * share + Fraction(1, 2))
        tax = sum(taxes.values())
        total = sum(n * price for n, price in bought.values()) + (0 if included else tax)
        assert (minor(order["total"]), minor(order["tax"])) == (total, tax)

        left, named = Counter(total=total, tax=tax), {"order_id": order["id"]}
        name = luck.choice(list(percents))
        note = await shop.credit(maria, lines=trays(1, name), **named)
        count, price = bought[name]
        assert minor(note["tax"]) == int(Fraction(taxes[name], count) + Fraction(1, 2))
        assert minor(note["amount"]) == price + (0 if included else minor(note["tax"]))
        while True:
            left.subtract(total=minor(note["amount"]), tax=minor(note["tax"]))
            if not left["total"]:
                break
            part = luck.choice([left["total"], luck.randint(1, left["total"])])
            note = await shop.credit(maria, text(part), **luck.choice([named, {}]))
            # Each of the two rates is rounded once, and so is its share of the amount.
            assert abs(minor(note["tax"]) - Fraction(left["tax"] * part, left["total"])) <= 1.25
        assert left["tax"] == 0

    sales = (await owner.get("/reports/sales"))["totals"]
    assert (minor(sales["net"]), await shop.owed_by(maria)) == (0, text(0))
    assert await verify(shop.farm.ctx) == []


async def test_goods_come_back_in_the_words_that_sold_them(shop, maria):
    await shop.client.post("/products", name="Compost", unit="box", price="4.00")
    await shop.sell(maria, lines=[{"product_id": "Compost", "quantity": 3, "unit": "boxes"}])
    back = [{"product_id": "Compost", "quantity": 2, "unit": "boxes"}]
    assert (await shop.credit(maria, lines=back))["amount"]["amount"] == "8.00"
