"""Voids and corrections of orders that credit notes and write-offs already depend on."""

import pytest

from tests.support.farm import refusal
from tests.support.shop import amount, amounts, column, sold, trays

WHY = {"reason": "A mistake"}


@pytest.fixture
async def taxed(shop):
    await shop.eggs()
    await shop.client.write("save_tax_rates", items=[{"name": "VAT", "percent": 20}])
    await shop.client.write("save_products", items=[{"name": "Large eggs", "tax_rate": "VAT"}])


def correct(shop, order, price=None, product="Large eggs", **changes):
    prices = [{"product": product, "unit_price": price}] if price else []
    changes |= {"prices": prices, "discount_reason": "volume"}
    return shop.client.write("correct_sale", id=order["id"], **changes, **WHY)


def write_off(shop, customer, **fields):
    return shop.client.post(f"/customers/{customer}/write-offs", **fields)


async def reread(shop, note, *names):
    return amounts(await shop.client.get(f"/payments/{note['id']}"), *names)


async def tax_due(shop):
    return amount(await shop.client.tool("read_tax_summary"), "tax_due")


async def test_a_note_that_can_be_for_no_other_order_is_voided_with_it(shop, maria):
    earlier = await shop.credit(maria, "3", payment_date=shop.farm.day(-1))
    order = await shop.sell(maria, "50")
    await shop.credit(maria, "20")
    await shop.move(order, "void", **WHY)
    assert await shop.owed_by(maria) == "-3.00"
    assert column(await shop.client.get("/payments", status="recorded"), "id") == [earlier["id"]]


async def test_a_note_that_may_be_for_another_order_is_asked_about(shop, maria):
    await shop.sell(maria, "30", payment={"method": "cash"})
    order = await shop.sell(maria, "50")
    await shop.credit(maria, "20")
    void = {"id": order["id"], "to": "voided", **WHY}
    assert (await refusal(shop.client.write("transition_sales_order", **void))).code == "unusual"
    await shop.client.write("transition_sales_order", allow_unusual=True, **void)
    assert await shop.owed_by(maria) == "-20.00"


async def test_a_write_off_goes_with_its_order_and_never_becomes_credit(shop, maria):
    first, _ = await shop.sell(maria, "50"), await shop.sell(maria, "70")
    both = await write_off(shop, maria)
    assert (await refusal(shop.move(first, "void", **WHY))).code == "has_write_off"
    await shop.void_payment(both)
    await write_off(shop, maria, amount="50")
    await shop.move(first, "void", **WHY)
    assert await shop.owed_by(maria) == "70.00"
    assert amount((await shop.client.tool("read_profit"))["totals"], "write_offs") == "0.00"


async def test_a_written_off_order_is_not_corrected_to_less_than_was_settled(shop, maria):
    order = await shop.sell(maria, "100")
    await shop.pay(maria, "50")
    await write_off(shop, maria, amount="40")
    assert (await refusal(correct(shop, order, "89.99", "Goods"))).code == "credit_exceeds_order"
    assert amount(await correct(shop, order, "90", "Goods"), "customer_outstanding") == "0.00"


async def test_money_for_a_written_off_order_is_refused(shop, maria):
    order = await shop.sell(maria, "100", order_date=shop.farm.day(-9))
    loss = await write_off(shop, maria)
    late = {"order": order["id"], "amount": "40", "payment_date": shop.farm.day(-2)}
    for tool in ("record_payment", "record_credit"):
        refused = await refusal(shop.client.write(tool, allow_unusual=True, **late))
        assert refused.code == "has_write_off"
        assert "Void the write-off first" in refused.message
    await shop.void_payment(loss)
    await shop.client.write("record_payment", **late)
    assert amount(await write_off(shop, maria)) == "60.00"


async def test_no_route_turns_a_write_off_into_credit(shop, maria, taxed):
    order = await shop.sell(maria, lines=trays(10))
    await write_off(shop, maria, order_id=order["id"])
    for call in (
        shop.credit(maria, "40", order_id=order["id"]),
        shop.credit(maria, lines=trays(1)),
        shop.credit(maria, "40"),
        shop.client.post(f"/sales/{order['id']}/payments", amount="9", keep_surplus_as_credit=True),
    ):
        assert (await refusal(call)).code == "has_write_off"
    paid = await shop.sell(maria, "30", payment={"method": "cash"})
    await shop.credit(maria, "30", order_id=paid["id"])
    await shop.refund(maria, "30")
    assert await shop.owed_by(maria) == "0.00"


async def test_unnamed_notes_and_write_offs_follow_their_order_to_its_customer(shop, maria, taxed):
    ben, order = await shop.customer("Ben"), await shop.sell(maria, lines=trays(10))
    await shop.credit(maria, "12")
    await write_off(shop, maria, amount="8")
    await correct(shop, order, customer=ben)
    assert [await shop.owed_by(each) for each in (maria, ben)] == ["0.00", "100.00"]
    assert await tax_due(shop) == "18.00"


@pytest.mark.parametrize(
    ("price", "credited", "owed"),
    [("8", ["19.20", "3.20"], "76.80"), ("12", ["28.80", "4.80"], "115.20")],
)
async def test_returned_goods_follow_a_corrected_price(shop, maria, taxed, price, credited, owed):
    order = await shop.sell(maria, lines=trays(10))
    note = await shop.credit(maria, lines=trays(2), order_id=order["id"])
    assert amount(await correct(shop, order, price), "outstanding") == owed
    assert await reread(shop, note, "amount", "tax") == credited
    assert amount(await shop.credit(maria, lines=trays(8))) == owed
    assert (await shop.owed_by(maria), await tax_due(shop)) == ("0.00", "0.00")


async def test_only_the_corrected_orders_part_of_a_note_changes(shop, maria, taxed):
    await shop.sell(maria, lines=trays(2), order_date=shop.farm.day(-1))
    order = await shop.sell(maria, lines=trays(3))
    of_both = await shop.credit(maria, lines=trays(4))
    await correct(shop, order, "5")
    assert await reread(shop, of_both, "amount", "tax") == ["30.00", "5.00"]
    assert (await shop.owed_by(maria), await tax_due(shop)) == ("12.00", "2.00")


async def test_agreed_amounts_stay_and_their_tax_follows_the_customer(shop, maria, taxed):
    embassy = await shop.customer("Embassy", tax_exempt=True)
    order = await shop.sell(maria, lines=trays(10))
    notes = [
        await shop.credit(maria, order_id=order["id"], **value)
        for value in ({"amount": "18"}, {"lines": trays(1, unit_price="5")}, {"lines": trays(1)})
    ]
    await correct(shop, order, customer=embassy)
    assert [(await reread(shop, each, "amount"))[0] for each in notes] == ["18.00", "6.00", "10.00"]
    assert (await shop.owed_by(embassy), await tax_due(shop)) == ("66.00", "0.00")
    await correct(shop, order, customer=maria)
    assert (await shop.owed_by(maria), await tax_due(shop)) == ("84.00", "14.00")


async def test_a_return_is_led_past_an_unnamed_note_that_took_its_room(shop, maria, taxed):
    await shop.sell(maria, lines=trays(10))
    goodwill = await shop.credit(maria, "12")
    refused = await refusal(shop.credit(maria, lines=trays(10)))
    assert refused.code == "credit_exceeds_order"
    assert "void that note first" in refused.message
    await shop.void_payment(goodwill)
    await shop.credit(maria, lines=trays(10))
    await shop.credit(maria, "12")
    assert (await shop.owed_by(maria), await tax_due(shop)) == ("-12.00", "0.00")


async def test_a_refunded_note_is_not_lowered(shop, maria, taxed):
    order = await shop.sell(maria, lines=trays(10), payment={"method": "cash"})
    await shop.credit(maria, lines=trays(2))
    await shop.refund(maria, "24")
    assert (await refusal(correct(shop, order, "8"))).code == "refunded"
    assert amount(await correct(shop, order, "11"), "customer_outstanding") == "9.60"


async def test_a_walk_ins_refund_is_led_through_its_credit_note(shop):
    await shop.eggs()
    order = await shop.sell(None, lines=trays(2), payment={"method": "cash"})
    refund = {"order": order["id"], "kind": "refund", "amount": "10", "method": "cash"}
    refused = await refusal(shop.client.write("record_credit", **refund))
    assert "record a credit note first" in refused.message
    await shop.client.write("record_credit", order=order["id"], lines=sold(1))
    await shop.client.write("record_credit", **refund)
    assert amount(await shop.client.tool("read_cash"), "total") == "10.00"


@pytest.mark.parametrize("days_ago", [0, 3])
async def test_a_walk_ins_credit_does_not_cover_anothers_bounced_cheque(shop, days_ago):
    day = shop.farm.day(-days_ago)
    good = await shop.sell(None, "20", order_date=day, payment={"method": "cash"})
    bad = await shop.sell(None, "50", order_date=day, payment={"method": "check"})
    for order, worth in ((good, "10"), (bad, "5")):
        await shop.client.write("record_credit", order=order["id"], amount=worth, payment_date=day)
    await shop.client.post(f"/payments/{bad['payment']['id']}/return")

    def refund(order, worth):
        paid_out = {"kind": "refund", "method": "cash", "allow_duplicate": True}
        return shop.client.write("record_credit", order=order["id"], amount=worth, **paid_out)

    for order, worth in ((bad, "5"), (good, "10.01")):
        assert (await refusal(refund(order, worth))).code == "refund_exceeds_credit"
    await refund(good, "10")
    assert (await refusal(refund(good, "1"))).code == "refund_exceeds_credit"
    owed = (await shop.client.get("/reports/aging"))["totals"]
    assert amount(owed, "outstanding") == "45.00"


async def test_a_closed_days_eggs_are_recorded_without_their_feed(shop):
    write, day = shop.client.write, shop.farm.day(-3)
    await shop.client.post("/flocks", name="Hens", placement_date=day, initial_count=100)
    await write("save_supplies", items=[{"name": "Mash", "kind": "feed", "unit": "kg"}])
    await write("close_books", through=day)
    eggs = {"flock": "Hens", "date": day, "total_eggs": 90, "submit": True}
    feed = [{"supply": "Mash", "quantity": 12}]
    refused = await refusal(write("record_daily_entry", feed=feed, **eggs))
    assert (refused.code, "Date it after" in refused.message) == ("period_closed", False)
    assert (await write("record_daily_entry", **eggs))["status"] == "submitted"
