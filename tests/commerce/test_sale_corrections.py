"""Correcting a confirmed sale, and voiding one."""

from datetime import timedelta

import pytest

from cluckwork.core import clock
from tests.support.farm import refusal
from tests.support.shop import amount, amounts, column, trays, unit_prices

CASH = {"method": "cash"}
WHY = {"reason": "A mistake"}


@pytest.fixture(autouse=True)
async def eggs(shop):
    return await shop.eggs()


async def correct(shop, order, **changes):
    return await shop.client.write("correct_sale", id=order["id"], **WHY, **changes)


def at(price, **fields):
    return [{"product": "Large eggs", "unit_price": price} | fields]


async def test_a_corrected_sale_keeps_its_number_eggs_and_payments(shop, maria):
    sale = await shop.sell(maria, lines=trays(10), payment=CASH | {"amount": "90"})
    assert (await refusal(correct(shop, sale, prices=at("8")))).code == "discount_reason_required"

    lower = await correct(shop, sale, prices=at("8"), discount_reason="volume")
    assert (lower["invoice_number"], await shop.in_stock()) == (sale["invoice_number"], 2700)
    assert amounts(lower, "total", "outstanding", "customer_outstanding") == [
        *("80.00", "0.00", "-10.00")
    ]
    higher = await correct(shop, sale, prices=at("11"))
    assert amounts(higher, "outstanding", "customer_outstanding") == ["20.00", "20.00"]
    assert amount((await shop.client.get("/reports/sales"))["totals"], "sales") == "110.00"
    event = (await shop.client.get(f"/sales/{sale['id']}/history"))["items"][0]
    assert (event["action"], "reason" in event["changed"]) == ("corrected", True)


async def test_a_sale_moves_to_another_customer_with_the_money_that_names_it(shop, maria):
    ben = await shop.customer("Ben", payment_terms_days=14)
    await shop.deposit(maria, "5")
    sale = await shop.sell(maria, lines=trays(10), payment=CASH | {"amount": "40"})
    moved = await correct(shop, sale, customer="Ben")
    assert (moved["customer"], moved["due_date"]) == ("Ben", shop.farm.day(14))
    assert [await shop.owed_by(maria), await shop.owed_by(ben)] == ["-5.00", "60.00"]


async def test_a_due_date_and_a_discount_can_be_corrected(shop, maria):
    sale = await shop.sell(maria, lines=trays(10), order_date=shop.farm.day(-10))
    await shop.set_farm(payment_terms_days=30)
    cheaper = await correct(shop, sale, discount_percent="10", discount_reason="volume")
    assert (amount(cheaper, "total"), cheaper["due_date"]) == ("90.00", sale["due_date"])
    await correct(shop, sale, due_date=shop.farm.day(5))
    assert amount((await shop.client.get("/reports/aging"))["totals"], "not_due") == "90.00"
    early = correct(shop, sale, due_date=shop.farm.day(-11))
    assert (await refusal(early)).code == "due_before_order"


async def test_a_price_set_since_for_that_day_is_no_discount(shop, maria):
    sale = await shop.sell(maria, lines=trays(1))
    await shop.client.write(
        "save_prices", items=[{"product": "Large eggs", "price": "7.40", "customer": "Maria"}]
    )
    assert amount(await correct(shop, sale, prices=at("7.40")), "total") == "7.40"


async def test_a_correction_never_guesses_its_line(shop, maria):
    sale = await shop.sell(maria, lines=trays(1) + trays(1, unit="dozen"))
    assert (await refusal(correct(shop, sale, prices=at("11")))).code == "ambiguous_line"
    absent = correct(shop, sale, prices=at("1", product="Goods"))
    assert (await refusal(absent)).code == "not_on_order"
    assert (await refusal(correct(shop, sale, prices=at("500", line=2)))).code == "unusual"
    assert unit_prices(await correct(shop, sale, prices=at("5", line=2))) == ["10.00", "5.00"]


async def test_only_a_confirmed_sale_of_an_open_period_is_corrected_or_voided(shop, maria):
    draft = await shop.draft(maria, lines=trays(1), order_date=shop.farm.day(-5))
    sale = await shop.sell(maria, lines=trays(1), order_date=shop.farm.day(-5))
    assert (await refusal(correct(shop, draft, prices=at("11")))).code == "not_confirmed"
    await shop.client.write("close_books", through=shop.farm.day(-5))
    for attempt in (
        correct(shop, sale, prices=at("11")),
        correct(shop, sale, due_date=shop.farm.day()),
        shop.move(sale, "void", **WHY),
        shop.move(draft, "confirm"),
        shop.sell(maria, "1", order_date=shop.farm.day(-5)),
        shop.sell(maria, "1", payment={"payment_date": shop.farm.day(-6)}),
    ):
        assert (await refusal(attempt)).code == "period_closed"
    await shop.move(draft, "confirm", order_date=shop.farm.day(-4))


async def test_a_walk_ins_price_changes_only_once_it_has_a_customer(shop, maria):
    sale = await shop.sell(None, lines=trays(2), payment=CASH)
    assert (await refusal(correct(shop, sale, prices=at("11")))).code == "customer_required"
    named = await correct(shop, sale, prices=at("11"), customer="Maria")
    assert (amount(named, "outstanding"), await shop.owed_by(maria)) == ("2.00", "2.00")


async def test_a_void_takes_its_credit_notes_and_leaves_only_real_money(shop, maria):
    unpaid = await shop.sell(maria, "100")
    await shop.credit(maria, "20", order_id=unpaid["id"])
    await shop.move(unpaid, "void", **WHY)
    assert await shop.owed_by(maria) == "0.00"

    paid = await shop.sell(maria, "100", payment=CASH | {"amount": "30"})
    await shop.credit(maria, "20", order_id=paid["id"])
    refused = await refusal(shop.move(paid, "void", **WHY))
    assert (refused.code, "30.00 USD" in refused.message) == ("has_payments", True)
    await shop.move(paid, "void", **WHY, keep_payments_as_credit=True)
    assert await shop.owed_by(maria) == "-30.00"
    notes = await shop.client.get("/payments", kind="credit_note")
    assert column(notes, "status") == ["voided", "voided"]


async def test_eggs_that_did_not_come_back_stay_out_of_stock(shop, maria):
    sale = await shop.sell(maria, lines=trays(4))
    void = {"id": sale["id"], "to": "voided", "eggs_returned": False}
    await shop.client.write("transition_sales_order", **void, **WHY)
    assert (await shop.in_stock(), await shop.owed_by(maria)) == (2880, "0.00")


async def test_staff_void_only_their_own_fresh_sales(shop, maria, set_clock):
    worker, other = await shop.staffed_by("worker"), await shop.staffed_by("sales")
    await shop.deposit(maria, "5")
    sale, late, mended = [await worker.sell(maria, lines=trays(n)) for n in (1, 2, 3)]
    drafted = await other.draft(maria, lines=trays(4))
    await worker.move(drafted, "confirm")
    await correct(shop, mended, prices=at("11"))

    for voider, order in ((other, sale), (other, drafted), (worker, mended)):
        assert (await refusal(voider.move(order, "void", **WHY))).status == 403
    for order in (sale, drafted):
        voided = await worker.move(order, "void", **WHY)
        assert (voided["status"], voided["customer_outstanding"]) == ("voided", None)

    await shop.set_farm(own_corrections=False)
    assert (await refusal(worker.move(late, "void", **WHY))).status == 403
    await shop.set_farm(own_corrections=True)
    set_clock((clock.now() + timedelta(minutes=31)).isoformat())
    assert (await refusal(worker.move(late, "void", **WHY))).status == 403
