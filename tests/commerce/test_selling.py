"""Walk-in sales, goods in fractions, money taken with a sale, and invoice numbers."""

import asyncio

import pytest

from tests.production.steps import place
from tests.support.farm import refusal
from tests.support.races import outcome
from tests.support.shop import amount, amounts, column, every_item, sold, trays

CASH = {"method": "cash"}
WHY = {"reason": "A mistake"}


@pytest.fixture(autouse=True)
async def eggs(shop):
    return await shop.eggs()


async def test_a_sale_that_is_paid_in_full_needs_no_customer(shop, maria):
    for quantity in (2, 3):
        sale = await shop.client.write("record_sale", lines=sold(quantity), payment=CASH)
    assert (sale["customer"], sale["customer_id"]) == (None, None)
    assert amounts(sale, "total", "outstanding") == ["30.00", "0.00"]

    (group,) = (await shop.client.get("/reports/sales", group_by="customer"))["items"]
    assert (group["id"], group["name"], amount(group, "sales")) == (None, "Walk-in", "50.00")
    assert amount((await shop.client.get("/payments"))["totals"], "received") == "50.00"
    assert column(await shop.client.get("/customers"), "name") == ["Maria"]
    assert (await shop.client.get("/customers", status="archived"))["items"] == []
    assert (await refusal(shop.sell("Walk-in", "1"))).code == "unknown_name"


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"confirm": False},
        {"payment": {"amount": "9.99"}},
        {"payment": {"amount": "20", "keep_surplus_as_credit": True}},
    ],
)
async def test_a_walk_in_can_neither_owe_nor_have_credit(shop, fields):
    refused = await refusal(shop.sell(None, lines=trays(1), **fields))
    assert (refused.code, await shop.in_stock()) == ("customer_required", 3000)


async def test_voiding_a_walk_in_sale_voids_its_payment(shop):
    await shop.move(await shop.sell(None, lines=trays(1), payment=CASH), "void", **WHY)
    assert column(await shop.client.get("/payments"), "status") == ["voided"]
    assert await shop.in_stock() == 3000


async def test_goods_with_no_grade_sell_in_fractions_of_their_own_unit(shop, maria):
    await shop.client.write(
        "save_products", items=[{"name": "Manure", "unit": "tonne", "price": "33.33"}]
    )
    lines = sold(1.5, "Manure", unit="tonnes") + sold("2.000", "Manure")
    sale = await shop.client.write("record_sale", customer="Maria", lines=lines)
    shown = [(each["quantity"], each["unit"], amount(each, "total")) for each in sale["lines"]]
    assert shown == [(1.5, "tonne", "50.00"), (2, "tonne", "66.66")]
    assert isinstance((await shop.read(sale))["lines"][1]["quantity"], int)
    (group,) = (await shop.client.get("/reports/sales", group_by="product"))["items"]
    assert (group["quantity"], amount(group, "sales")) == (3.5, "116.66")

    other = await refusal(shop.sell(maria, lines=trays(500, "Manure", unit="kg")))
    assert (other.code, "sold by the tonne" in other.message) == ("no_unit", True)
    half = await refusal(shop.sell(maria, lines=trays(1.5)))
    assert half.body["errors"][0]["field"] == "lines.0.quantity"


async def test_selling_birds_takes_them_out_of_their_flock(shop, maria):
    flock = await place(shop.farm)

    async def birds():
        return (await shop.client.get(f"/flocks/{flock['id']}"))["live_birds"]

    before, hens = await birds(), trays(200, "Goods", unit_price="2", flock_id=flock["id"])
    draft = await shop.draft(maria, lines=hens)
    assert await birds() == before
    await shop.move(draft, "confirm")
    assert await birds() == before - 200
    await shop.move(draft, "void", **WHY)
    assert await birds() == before


async def test_a_payment_with_a_backdated_sale_can_be_dated_today(shop, maria):
    earlier, today = shop.farm.day(-3), shop.farm.day()
    plain = await shop.sell(maria, "5", order_date=earlier, payment=CASH)
    dated = await shop.sell(maria, "6", order_date=earlier, payment=CASH | {"payment_date": today})
    assert [each["payment"]["payment_date"] for each in (plain, dated)] == [earlier, today]
    assert amount(dated, "outstanding") == "0.00"
    await shop.deposit(maria, "4", payment_date=shop.farm.day(-5))
    await shop.sell(maria, "7", order_date=earlier, payment=CASH | {"payment_date": today})
    assert await shop.owed_by(maria) == "-4.00"


async def test_a_payment_can_take_only_what_credit_leaves_or_keep_its_surplus(shop, maria):
    await shop.deposit(maria, "50")
    sale = await shop.sell(maria, "73.50", payment=CASH | {"use_credit": True})
    assert (amount(sale["payment"]), amount(sale, "customer_outstanding")) == ("23.50", "0.00")

    too_much = CASH | {"amount": "20"}
    refused = await refusal(shop.sell(maria, "17", payment=too_much))
    assert (refused.code, "SO-" in refused.message) == ("overpayment", False)
    sale = await shop.sell(maria, "17", payment=too_much | {"keep_surplus_as_credit": True})
    assert amounts(sale, "outstanding", "customer_outstanding") == ["0.00", "-3.00"]
    covered = await shop.sell(maria, "2", payment=CASH | {"use_credit": True})
    assert (covered["payment"], amount(covered, "outstanding")) == (None, "0.00")


async def test_confirming_numbers_an_invoice_and_a_void_keeps_the_number(shop, maria):
    draft, first = await shop.draft(maria, "1"), await shop.sell(maria, "2")
    voided = await shop.move(first, "void", **WHY)
    confirmed = await shop.move(draft, "confirm")
    numbers = [each["invoice_number"] for each in (draft, first, voided, confirmed)]
    assert numbers == [None, "INV-00001", "INV-00001", "INV-00002"]


async def test_racing_sales_with_dry_runs_and_refusals_leave_no_gap(shop):
    buyers = [await shop.customer(f"Buyer {letter}") for letter in "abcdefgh"]

    def attempt(n):
        lines = trays(1000) if n % 5 == 0 else trays(1, "Goods", unit_price="1")
        body = {"customer_id": buyers[n % 8], "lines": lines, "confirm": True}
        return shop.client.post(f"/sales?dry_run={n % 5 == 1}", **body)

    async def some(start):
        return [await outcome(attempt(n)) for n in range(start, 200, 20)]

    ends = [end for each in await asyncio.gather(*map(some, range(20))) for end in each]
    assert (ends.count("done"), ends.count("insufficient_stock")) == (160, 40)
    orders = await every_item(shop.client.get, "/sales", limit=100)
    numbers = sorted(order["invoice_number"] for order in orders)
    assert numbers == [f"INV-{n:05}" for n in range(1, 121)]


async def test_an_order_is_found_by_any_of_its_numbers_or_a_part_of_one(shop, maria):
    first, second = await shop.sell(maria, "1"), await shop.sell(maria, "2")

    async def found(number):
        return column(await shop.client.tool("list_sales_orders", order=number), "id")

    for number in ("INV-00002", "inv-2", "2", second["reference"][-6:].lower()):
        assert await found(number) == [second["id"]], number
    assert await found("INV-0000") == [second["id"], first["id"]]
    assert (await refusal(found("%"))).code == "not_found"
    void = {"to": "voided", **WHY}
    part = shop.client.write("transition_sales_order", id=first["reference"][:-1], **void)
    assert (await refusal(part)).code == "not_found"
    assert (await shop.client.write("transition_sales_order", id="1", **void))["id"] == first["id"]


async def test_the_summary_can_be_of_one_customer(shop, maria):
    await shop.sell(maria, lines=trays(2) + trays(1, "Goods", unit_price="3"))
    await shop.sell(await shop.customer("Ben"), lines=trays(7))
    summary = await shop.client.tool("read_sales_summary", customer="Maria", group_by="product")
    groups = [(each["name"], amount(each, "sales")) for each in summary["items"]]
    assert groups == [("Large eggs", "20.00"), ("Goods", "3.00")]
    assert amount(summary["totals"], "sales") == "23.00"


async def test_those_who_stopped_ordering_have_been_silent_for_thirty_days(shop, set_clock):
    set_clock("2027-03-04T12:00Z")
    for name, day in (("Weekly", "2027-02-25"), ("Gone", "2027-02-02"), ("Just", "2027-02-03")):
        await shop.sell(await shop.customer(name), "5", order_date=day)
    stopped = await shop.client.tool("read_sales_summary", stopped_only=True)
    assert column(stopped, "name") == ["Gone"]


async def test_write_offs_and_opening_balances_are_no_sales(shop, maria):
    await shop.sell(maria, "100")
    opening = [{"customer": "Maria", "amount": "40", "date": shop.farm.day()}]
    await shop.client.write("record_opening_balances", items=opening)
    await shop.client.write("record_credit", customer="Maria", kind="write_off", amount="30")
    for group_by in ("month", "customer"):
        summary = await shop.client.get("/reports/sales", group_by=group_by)
        for figures in (summary["totals"], *summary["items"]):
            assert (figures["orders"], amount(figures, "net")) == (1, "100.00")
