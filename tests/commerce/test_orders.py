import re

import pytest

from cluckwork.commerce.orders import posting
from tests.support.farm import refusal
from tests.support.shop import amount, amounts, column, every_item, trays

VOID = {"reason": "Entered twice"}


def dates(order):
    return order["order_date"], order["due_date"]


async def test_an_order_is_a_draft_until_confirmed(shop, maria):
    await shop.eggs()
    draft = await shop.client.post("/sales", customer_id=maria, lines=trays(4))
    assert (draft["status"], draft["outstanding"]) == ("draft", None)
    assert (await shop.owed_by(maria), await shop.in_stock()) == ("0.00", 3000)

    order = await shop.move(draft, "confirm")
    assert order["outstanding"] == {"amount": "40.00", "currency": "USD"}
    assert (await shop.owed_by(maria), await shop.in_stock()) == ("40.00", 2880)

    voided = await shop.move(order, "void", **VOID)
    assert (voided["status"], voided["outstanding"]) == ("voided", None)
    assert (await shop.owed_by(maria), await shop.in_stock()) == ("0.00", 3000)


async def test_no_other_move_or_edit_is_allowed(shop, maria):
    draft, confirmed = await shop.draft(maria, "1"), await shop.sell(maria, "1")
    cancelled = await shop.move(await shop.draft(maria, "1"), "cancel")
    voided = await shop.move(await shop.sell(maria, "1"), "void", **VOID)

    for order in (confirmed, cancelled, voided):
        for verb in ("confirm", "cancel"):
            assert (await refusal(shop.move(order, verb))).code == "invalid_transition"
        assert (await refusal(shop.client.delete(f"/sales/{order['id']}"))).status == 409
        assert (await refusal(shop.edit(order, note="Late"))).code == "not_a_draft"
    for order in (draft, cancelled, voided):
        assert (await refusal(shop.move(order, "void", **VOID))).code == "invalid_transition"
    assert (await refusal(shop.edit(draft, status="confirmed"))).code == "invalid_input"

    await shop.client.delete(f"/sales/{draft['id']}")
    assert (await refusal(shop.read(draft))).status == 404


async def test_voiding_needs_an_admin_and_a_reason(shop, maria):
    order, sales = await shop.sell(maria, "10"), await shop.staffed_by("sales")
    assert (await refusal(sales.move(order, "void", **VOID))).status == 403
    assert (await refusal(shop.move(order, "void"))).status == 422
    assert (await refusal(shop.move(order, "void", reason="  "))).status == 422
    assert (await shop.move(order, "void", **VOID))["void_reason"] == "Entered twice"


async def test_a_draft_is_edited_and_confirmed_only_at_its_version(shop, maria):
    await shop.eggs()
    ben = await shop.customer("Ben", payment_terms_days=10)
    draft = await shop.draft(maria, "5", note="Side door")
    edited = await shop.edit(draft, customer_id=ben, lines=trays(3))
    assert (edited["customer"], amount(edited, "total")) == ("Ben", "30.00")
    assert (edited["due_date"], edited["note"]) == (shop.farm.day(10), "Side door")

    assert (await refusal(shop.edit(draft, note=None))).code == "stale_version"
    assert (await refusal(shop.move(draft, "confirm", version=1))).code == "stale_version"
    assert (await refusal(shop.edit(edited, lines=None))).code == "invalid_input"
    await shop.move(draft, "confirm", version=2)
    assert [await shop.owed_by(maria), await shop.owed_by(ben)] == ["0.00", "30.00"]


async def test_only_a_draft_is_dated_ahead(shop, maria):
    today, ahead = shop.farm.day(), shop.farm.day(3)
    assert (await refusal(shop.sell(maria, "1", order_date=ahead))).code == "future_date"
    draft = await shop.draft(maria, "1", order_date=ahead)
    assert dates(draft) == (ahead, ahead)
    assert (await refusal(shop.move(draft, "confirm", order_date=ahead))).code == "future_date"
    assert dates(await shop.move(draft, "confirm")) == (today, today)


async def test_confirming_dates_an_order_today_unless_a_date_was_meant(shop, set_clock):
    set_clock("2026-03-10T12:00Z")
    ben = await shop.customer("Ben", payment_terms_days=7)
    plain, told, pinned = [await shop.draft(ben, "1") for _ in range(3)]
    backdated = await shop.draft(ben, "1", order_date="2026-03-01")
    due = await shop.draft(ben, "1", due_date="2026-04-01")

    set_clock("2026-03-12T12:00Z")
    await shop.edit(pinned, order_date="2026-03-10")
    assert dates(await shop.move(plain, "confirm")) == ("2026-03-12", "2026-03-19")
    assert dates(await shop.move(backdated, "confirm")) == ("2026-03-01", "2026-03-08")
    assert dates(await shop.move(pinned, "confirm")) == ("2026-03-10", "2026-03-17")
    assert dates(await shop.move(due, "confirm")) == ("2026-03-12", "2026-04-01")
    told = await shop.move(told, "confirm", order_date="2026-03-11")
    assert dates(told) == ("2026-03-11", "2026-03-18")


async def test_the_due_date_follows_the_customers_terms_or_else_the_farms(shop, maria):
    await shop.set_farm(payment_terms_days=14)
    cash_only = await shop.customer("Ben", payment_terms_days=0)
    assert (await shop.sell(maria, "1"))["due_date"] == shop.farm.day(14)
    assert (await shop.sell(cash_only, "1"))["due_date"] == shop.farm.day()
    early = shop.sell(maria, "1", due_date=shop.farm.day(-1))
    assert (await refusal(early)).code == "due_before_order"


async def test_a_reference_that_is_taken_is_drawn_again(shop, maria, monkeypatch):
    first = await shop.sell(maria, "1")
    assert re.fullmatch("SO-[0-9A-F]{8}", first["reference"])
    draws = iter([first["reference"], first["reference"], "SO-0000BEEF"])
    monkeypatch.setattr(posting, "new_reference", lambda: next(draws))

    second = await shop.sell(maria, "2")
    assert (second["reference"], await shop.owed_by(maria)) == ("SO-0000BEEF", "3.00")
    assert column(await shop.client.get("/sales", order="so-0000beef"), "id") == [second["id"]]


@pytest.mark.parametrize("quantity", [0, -1, 1.0005, True, "many", 10**9])
async def test_a_quantity_is_above_zero_with_at_most_three_decimals(shop, maria, quantity):
    refused = await refusal(shop.sell(maria, lines=trays(quantity, "Goods", unit_price="1")))
    assert (refused.status, refused.body["errors"][0]["field"]) == (422, "lines.0.quantity")


async def test_a_line_needs_a_price_which_may_be_zero(shop, maria):
    assert (await refusal(shop.sell(maria, lines=[]))).status == 422
    assert (await refusal(shop.sell(maria, "-1"))).status == 422
    assert (await refusal(shop.sell(maria, None))).code == "price_required"
    assert amounts(await shop.sell(maria, "0"), "total", "outstanding") == ["0.00", "0.00"]


async def test_a_line_freezes_its_product(shop, maria):
    product = await shop.eggs()
    draft = await shop.draft(maria, lines=trays(2))
    (tray,) = (await shop.client.get("/units", search="tray"))["items"]
    await shop.client.patch(f"/units/{tray['id']}", eggs=20, version=1)
    await shop.client.patch(
        f"/products/{product['id']}", name="Big", price="99", grade_id="Jumbo", version=1
    )

    (line,) = (await shop.move(draft, "confirm"))["lines"]
    assert (line["product"], line["eggs"], await shop.in_stock()) == ("Large eggs", 60, 2940)
    assert amounts(line, "list_price", "unit_price", "total") == ["10.00", "10.00", "20.00"]


async def test_another_unit_scales_the_list_price_and_rounds_up(shop, maria):
    await shop.eggs(price="10.00")
    await shop.eggs("Small", price="0.01")
    lines = trays(7, unit="egg") + trays(2, unit="dozen") + trays(1, unit="case")
    order = await shop.sell(maria, lines=lines + trays(1, "Small eggs", unit="egg"))
    prices = [amount(line, "unit_price") for line in order["lines"]]
    assert (prices, amount(order, "total")) == (["0.34", "4.00", "120.00", "0.01"], "130.39")
    assert await shop.in_stock() == 3000 - 7 - 24 - 360

    no_unit = shop.sell(maria, lines=trays(1, "Goods", unit="tray", unit_price="1"))
    assert (await refusal(no_unit)).code == "no_unit"


async def test_a_sale_short_of_eggs_leaves_nothing_behind(shop, maria):
    await shop.eggs()
    await shop.eggs("Small", trays=1, laid_on=shop.farm.day())
    short = shop.sell(maria, lines=trays(1) + trays(2, "Small eggs"), payment={"method": "cash"})
    assert (await refusal(short)).code == "insufficient_stock"
    unlaid = shop.sell(maria, lines=trays(1, "Small eggs"), order_date=shop.farm.day(-1))
    assert (await refusal(unlaid)).code == "insufficient_stock"

    assert await shop.in_stock() == 3000
    assert (await shop.client.get("/sales"))["items"] == []
    assert (await shop.client.get("/payments"))["items"] == []


async def test_orders_are_listed_newest_first_by_each_filter(shop, maria):
    ben, day = await shop.customer("Ben"), shop.farm.day
    paid = await shop.sell(maria, "1", order_date=day(-1), payment={"method": "cash"})
    old = await shop.sell(ben, "2", order_date=day(-3))
    draft = await shop.draft(maria, "3")
    new = await shop.sell(maria, "4")

    for filters, expected in [
        ({}, [new, draft, paid, old]),
        ({"customer_id": ben}, [old]),
        ({"status": "DRAFT"}, [draft]),
        ({"status": "confirmed"}, [new, paid, old]),
        ({"unpaid": True}, [new, old]),
        ({"date_from": day(-3), "date_to": day(-1)}, [paid, old]),
    ]:
        found = await every_item(shop.client.get, "/sales", limit=1, **filters)
        assert [each["id"] for each in found] == [each["id"] for each in expected], filters
