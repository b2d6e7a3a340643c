"""Credit notes and refunds."""

from tests.support.farm import refusal
from tests.support.shop import amount, amounts, trays


async def test_only_an_admin_credits_or_refunds(shop, maria):
    await shop.deposit(maria, "10")
    sales = await shop.staffed_by("sales")
    assert (await refusal(sales.credit(maria, "1"))).status == 403
    assert (await refusal(sales.refund(maria, "1"))).status == 403


async def test_a_credit_note_settles_the_order_that_it_names_first(shop, maria):
    older, named = await shop.sell(maria, "50"), await shop.sell(maria, "50")
    await shop.pay_order(named, "40")
    note = await shop.credit(maria, "15", order_id=named["id"])
    assert (note["kind"], note["method"]) == ("credit_note", None)
    assert await shop.open_on(older, named) == ["45.00", "0.00"]

    await shop.void_payment(note)
    assert await shop.open_on(older, named) == ["50.00", "10.00"]


async def test_an_order_is_not_credited_past_its_total_or_to_someone_else(shop, maria):
    order = (await shop.sell(maria, "50"))["id"]
    await shop.credit(maria, "30", order_id=order)
    too_much = await refusal(shop.credit(maria, "20.01", order_id=order))
    assert too_much.code == "credit_exceeds_order"
    ben = await shop.customer("Ben")
    assert (await refusal(shop.credit(ben, "1", order_id=order))).code == "wrong_customer"


async def test_returned_goods_are_credited_at_the_price_that_was_paid(shop, maria):
    await shop.eggs(price="10.00")
    assert (await refusal(shop.credit(maria, lines=trays(1)))).code == "not_bought"
    first = await shop.sell(maria, lines=trays(5), order_date=shop.farm.day(-7))
    await shop.sell(maria, lines=trays(5, unit_price="8"), discount_reason="volume")

    assert amount(await shop.credit(maria, lines=trays(2))) == "16.00"
    assert amount(await shop.credit(maria, lines=trays(2), order_id=first["id"])) == "20.00"
    assert amount(await shop.credit(maria, lines=trays(2, unit_price="3"))) == "6.00"
    assert (await refusal(shop.credit(maria, "1", lines=trays(1)))).status == 422
    assert (await refusal(shop.credit(maria))).status == 422
    assert await shop.in_stock() == 2700


async def test_eggs_from_a_tray_are_credited_at_their_share_of_it(shop, maria):
    await shop.eggs(price="10.00")
    await shop.sell(maria, lines=trays(5))
    assert amount(await shop.credit(maria, lines=trays(60, unit="egg"))) == "20.00"
    assert amount(await shop.credit(maria, lines=trays(7, unit="egg"))) == "2.34"


async def test_goods_are_credited_in_the_unit_as_it_was_when_they_were_sold(shop, maria):
    await shop.eggs(price="10.00")
    await shop.sell(maria, lines=trays(5))
    await shop.client.write("save_units", items=[{"name": "tray", "eggs": 36}])
    assert amount(await shop.credit(maria, lines=trays(1))) == "10.00"
    assert amount(await shop.credit(maria, lines=trays(2, unit="trays"))) == "20.00"
    assert amount(await shop.credit(maria, lines=trays(1, unit="dozen"))) == "4.00"


async def test_a_refund_pays_out_no_more_than_the_credit(shop, maria):
    await shop.sell(maria, "100")
    await shop.pay(maria, "100")
    assert (await refusal(shop.refund(maria, "1"))).code == "refund_exceeds_credit"
    await shop.credit(maria, "30")
    assert (await refusal(shop.refund(maria, "30.01"))).code == "refund_exceeds_credit"
    await shop.refund(maria, "20")

    (row,) = (await shop.client.get("/customers/balances"))["items"]
    figures = amounts(row, "confirmed_total", "paid", "credited", "refunded", "outstanding")
    assert figures == ["100.00", "100.00", "30.00", "20.00", "-10.00"]


async def test_a_refund_is_not_dated_before_the_money_that_it_returns(shop, maria):
    day = shop.farm.day
    await shop.deposit(maria, "10", payment_date=day(-5))
    await shop.deposit(maria, "10", payment_date=day(-2))
    early = await refusal(shop.refund(maria, "15", payment_date=day(-3)))
    assert early.code == "refund_exceeds_credit"
    await shop.refund(maria, "15", payment_date=day(-2))


async def test_refunded_money_cannot_be_voided_while_the_refund_stands(shop, maria):
    payment, note = await shop.deposit(maria, "10"), await shop.credit(maria, "10")
    refund = await shop.refund(maria, "15")
    for returned in (payment, note):
        refused = await refusal(shop.void_payment(returned))
        assert (refused.code, refused.body["refund_id"]) == ("refunded", refund["id"])

    order = await shop.sell(maria, "30")
    assert await shop.open_on(order) == ["25.00"]
    await shop.void_payment(refund)
    assert await shop.open_on(order) == ["10.00"]
    await shop.void_payment(payment)
    assert await shop.open_on(order) == ["20.00"]
