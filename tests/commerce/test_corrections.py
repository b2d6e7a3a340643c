"""Returned payments, write-offs, opening balances, closed months and staff's own slips."""

import csv

from tests.commerce.reports import reports_through
from tests.support.farm import refusal
from tests.support.shop import amount, amounts, column


async def statement(shop, customer, **dates):
    return await shop.client.get(f"/customers/{customer}/statement", **dates)


async def sales_total(shop):
    period = {"date_from": shop.farm.day(-400), "date_to": shop.farm.day()}
    return amounts((await shop.client.get("/reports/sales", **period))["totals"], "sales", "net")


async def test_a_cheque_that_bounces_leaves_its_own_month_alone(shop, maria):
    day, owner = shop.farm.day, shop.client
    order = await shop.sell(maria, "100", order_date=day(-50))
    cheque = await shop.pay(maria, "100", method="check", payment_date=day(-40))
    await owner.write("close_books", through=day(-30))
    closed = await reports_through(shop.farm, ["Maria"], [-30])

    voiding = await refusal(shop.void_payment(cheque))
    assert (voiding.code, "returned" in voiding.message) == ("period_closed", True)
    too_early = owner.write("transition_payment", id=cheque["id"], to="returned", date=day(-30))
    assert (await refusal(too_early)).code == "period_closed"
    bounced = await owner.write("transition_payment", id=cheque["id"], to="returned", date=day(-9))

    assert (bounced["status"], amount(bounced, "customer_outstanding")) == ("returned", "100.00")
    assert await reports_through(shop.farm, ["Maria"], [-30]) == closed
    assert await shop.open_on(order) == ["100.00"]
    assert amount((await owner.get("/reports/aging"))["totals"], "days_31_60") == "100.00"
    assert (await owner.get("/reports/aging", as_of=day(-10)))["items"] == []
    lines = await statement(shop, maria)
    assert column(lines, "kind") == ["order", "payment", "returned_payment"]
    later = (await owner.get("/payments", date_from=day(-29)))["totals"]
    assert amounts(later, "received", "returned", "net") == ["0.00", "100.00", "-100.00"]
    assert amount((await owner.get("/payments"))["totals"], "net") == "0.00"
    assert column(await owner.get("/payments", status="returned"), "id") == [cheque["id"]]

    await owner.write("transition_payment", id=cheque["id"], to="recorded")
    assert await shop.open_on(order) == ["0.00"]


async def test_a_refund_of_a_cheque_that_then_bounces_is_owed(shop, maria):
    cheque = await shop.deposit(maria, "80", payment_date=shop.farm.day(-9))
    await shop.refund(maria, "30", payment_date=shop.farm.day(-5))
    await shop.client.post(f"/payments/{cheque['id']}/return")
    aging = (await shop.client.get("/reports/aging"))["totals"]
    assert amounts(aging, "outstanding", "days_1_30") == ["30.00", "30.00"]
    assert amount(await shop.pay(maria, "30"), "customer_outstanding") == "0.00"


async def test_a_write_off_settles_a_debt_and_leaves_sales_alone(shop, maria):
    order = await shop.sell(maria, "813.60")
    write_off = {"kind": "write_off", "customer": "Maria"}
    too_much = shop.client.write("record_credit", amount="813.61", **write_off)
    assert (await refusal(too_much)).code == "write_off_exceeds_debt"
    loss = await shop.client.write("record_credit", **write_off)

    assert (amount(loss), await shop.open_on(order)) == ("813.60", ["0.00"])
    assert await sales_total(shop) == ["813.60", "813.60"]
    totals = (await shop.client.get("/payments"))["totals"]
    assert amounts(totals, "net", "credited", "written_off") == ["0.00", "0.00", "813.60"]
    assert "void the write-off first" in (await refusal(shop.pay(maria, "10"))).message
    await shop.void_payment(loss)
    assert amount(await shop.pay(maria, "10"), "customer_outstanding") == "803.60"


async def test_a_write_off_is_never_refunded(shop, maria):
    await shop.sell(maria, "100", order_date=shop.farm.day(-9))
    await shop.client.post(f"/customers/{maria}/write-offs")
    await shop.deposit(maria, "100", payment_date=shop.farm.day(-5))
    assert (await refusal(shop.refund(maria, "1"))).code == "refund_exceeds_credit"


async def test_opening_balances_age_and_are_paid_and_are_no_sales(shop, maria):
    day = shop.farm.day
    items = [
        {"customer": "maria", "amount": "70", "date": day(-200)},
        {"customer": "Hotel Sol", "amount": "20", "date": day(-200), "due_date": day(-40)},
        {"customer": "Ben", "amount": "5", "credit": True},
    ]
    reply = await shop.client.write("record_opening_balances", items=items)
    assert column(reply, "customer_added") == [False, True, True]
    aging = (await shop.client.get("/reports/aging"))["totals"]
    assert amounts(aging, "days_over_90", "days_31_60", "credit") == ["70.00", "20.00", "5.00"]
    assert await sales_total(shop) == ["0.00", "0.00"]
    assert (await shop.client.get("/payments"))["items"] == []

    again = await refusal(shop.client.write("record_opening_balances", items=items))
    assert again.code == "possible_duplicate"
    misspelt = [{"customer": "Hotel Soll", "amount": "9"}]
    assert (await refusal(shop.client.write("record_opening_balances", items=misspelt))).code == (
        "unusual"
    )
    await shop.pay(maria, "70")
    lines = await statement(shop, maria)
    assert amounts(lines, "brought_forward", "ordered", "closing_balance") == [
        "70.00",
        "0.00",
        "0.00",
    ]


async def test_voiding_an_order_voids_its_credit_notes_and_write_offs(shop, maria):
    order = await shop.sell(maria, "100")
    await shop.credit(maria, "20", order_id=order["id"])
    await shop.client.post(f"/customers/{maria}/write-offs", amount="5", order_id=order["id"])
    await shop.move(order, "void", reason="Wrong")
    assert await shop.owed_by(maria) == "0.00"
    assert column(await shop.client.get("/payments"), "status") == ["voided", "voided"]


async def test_staff_void_only_their_own_fresh_payments(shop, maria):
    await shop.sell(maria, "100")
    sales = await shop.staffed_by("sales")
    own, stale, theirs = [await each.pay(maria, "5") for each in (sales, sales, shop)]
    assert (await refusal(sales.void_payment(theirs))).status == 403
    assert (await refusal(sales.client.post(f"/payments/{own['id']}/return"))).status == 403
    assert (await sales.void_payment(own))["status"] == "voided"
    await shop.set_farm(own_corrections=False)
    assert (await refusal(sales.void_payment(stale))).status == 403


async def test_balances_are_exported_as_of_the_last_day(shop, maria):
    day = shop.farm.day
    await shop.sell(maria, "100", order_date=day(-20))
    await shop.pay(maria, "30", payment_date=day(-10))
    await shop.pay(maria, "70", payment_date=day(-9))
    period = {"date_from": day(-15), "date_to": day(-10)}
    reply = await shop.client.request("GET", "/exports/balances", params=period)
    (row,) = csv.DictReader(reply.content.decode("utf-8-sig").splitlines())
    assert (row["paid"], row["outstanding"], row["as_of"]) == ("30.00", "70.00", day(-10))


async def test_a_token_that_only_writes_learns_no_balance(shop, maria):
    await shop.sell(maria, "731.57")
    writer = await shop.farm.client("owner", ["sales:write"])
    paid = await writer.write("record_payment", customer="Maria", amount="1", dry_run=True)
    assert (paid["customer_outstanding"], paid["allocations"]) == (None, [])
    for tool, arguments in [
        ("record_payment", {}),
        ("record_credit", {}),
        ("record_credit", {"kind": "write_off"}),
    ]:
        call = writer.write(tool, customer="Maria", amount="1000", dry_run=True, **arguments)
        message = (await refusal(call)).message
        assert "731" not in message
        assert "268" not in message
    everything = writer.write("record_credit", customer="Maria", kind="write_off", dry_run=True)
    assert (await refusal(everything)).code == "insufficient_scope"
