from tests.support.farm import refusal
from tests.support.shop import amount, amounts, column, every_item


def applied(receipt):
    return [(each["order_id"], amount(each)) for each in receipt["allocations"]]


async def test_an_order_takes_no_more_than_is_outstanding(shop, maria):
    other, order = await shop.sell(maria, "500"), await shop.sell(maria, "100")
    assert applied(await shop.pay_order(order, "60")) == [(order["id"], "60.00")]

    refused = await refusal(shop.pay_order(order, "40.01"))
    assert (refused.status, refused.code) == (422, "overpayment")
    assert "40.00 USD" in refused.message
    await shop.pay_order(order, 40)
    assert await shop.open_on(order, other) == ["0.00", "500.00"]


async def test_only_a_confirmed_order_takes_money(shop, maria):
    cancelled = await shop.move(await shop.draft(maria, "5"), "cancel")
    voided = await shop.move(await shop.sell(maria, "5"), "void", reason="Wrong")
    for order in (await shop.draft(maria, "5"), cancelled, voided):
        assert (await refusal(shop.pay_order(order, "5"))).code == "not_confirmed"
        assert (await refusal(shop.credit(maria, "5", order_id=order["id"]))).status == 409
    paid_draft = shop.draft(maria, "5", payment={"method": "cash"})
    assert (await refusal(paid_draft)).code == "not_confirmed"


async def test_a_payment_has_an_amount_a_known_method_and_no_future_date(shop, maria):
    methods = ["cash", "check", "card", "bank_transfer", "mobile_payment", "other"]
    for method in methods:
        assert (await shop.deposit(maria, "1", method=method.upper()))["method"] == method
    assert (await refusal(shop.deposit(maria, "1", method="barter"))).status == 422
    assert (await refusal(shop.deposit(maria, "0"))).status == 422
    for write in (shop.deposit, shop.credit, shop.refund):
        refused = await refusal(write(maria, "1", payment_date=shop.farm.day(1)))
        assert refused.code == "future_date"


async def test_a_customers_payment_goes_by_due_date_then_order_date_then_creation(shop, maria):
    day = shop.farm.day
    last = await shop.sell(maria, "10", order_date=day(-30), due_date=day(5))
    second = await shop.sell(maria, "10", order_date=day(-5), due_date=day())
    third = await shop.sell(maria, "10", order_date=day(-5), due_date=day())
    first = await shop.sell(maria, "10", order_date=day(-6), due_date=day())

    receipt = await shop.pay(maria, "25")
    expected = [(first["id"], "10.00"), (second["id"], "10.00"), (third["id"], "5.00")]
    assert applied(receipt) == expected
    assert amount(receipt, "customer_outstanding") == "15.00"
    assert await shop.open_on(first, second, third, last) == ["0.00", "0.00", "5.00", "10.00"]
    (share,) = (await shop.client.get(f"/sales/{third['id']}/payments"))["items"]
    assert (share["id"], amount(share)) == (receipt["id"], "5.00")


async def test_one_payment_settles_more_orders_than_its_reply_lists(shop, maria):
    for _ in range(103):
        await shop.sell(maria, "1")
    receipt = await shop.pay(maria, "102")
    assert (len(receipt["allocations"]), receipt["allocation_count"]) == (100, 102)
    assert len((await shop.client.get("/sales", unpaid=True))["items"]) == 1


async def test_a_surplus_is_refused_unless_kept_as_credit(shop, maria):
    await shop.sell(maria, "540")
    refused = await refusal(shop.pay(maria, "600"))
    assert refused.code == "surplus"
    assert "owes 540.00 USD" in refused.message

    receipt = await shop.deposit(maria, "600")
    assert amounts(receipt, "customer_outstanding", "customer_credit") == ["-60.00", "60.00"]


async def test_credit_is_applied_as_soon_as_an_order_is_open(shop, maria):
    await shop.deposit(maria, "60")
    draft = await shop.draft(maria, "50")
    assert amount(await shop.sell(maria, "25"), "outstanding") == "0.00"
    assert amount(await shop.move(draft, "confirm"), "outstanding") == "15.00"


async def test_a_sale_and_its_payment_are_one_write(shop, maria):
    yesterday = shop.farm.day(-1)
    sale = await shop.sell(maria, "30", order_date=yesterday, payment={"method": "card"})
    assert (amount(sale["payment"]), sale["payment"]["payment_date"]) == ("30.00", yesterday)

    too_much = shop.sell(maria, "30", payment={"amount": "31", "method": "cash"})
    assert (await refusal(too_much)).code == "overpayment"
    assert column(await shop.client.get("/sales"), "id") == [sale["id"]]


async def test_a_voided_payment_is_undone_and_stays_listed(shop, maria):
    order = await shop.sell(maria, "100")
    payment = await shop.pay_order(order, "100")
    path = f"/payments/{payment['id']}"
    assert (await refusal((await shop.staffed_by("sales")).void_payment(payment))).status == 403
    assert (await refusal(shop.client.post(f"{path}/void"))).status == 422
    for method in ("PATCH", "PUT", "DELETE"):
        assert (await shop.client.request(method, path)).status_code == 405

    await shop.void_payment(payment)
    assert await shop.open_on(order) == ["100.00"]
    assert column(await shop.client.get(f"/sales/{order['id']}/payments"), "voided") == [True]
    listed = await shop.client.get("/payments")
    assert (column(listed, "status"), amount(listed["totals"], "net")) == (["voided"], "0.00")
    assert (await refusal(shop.void_payment(payment))).code == "invalid_transition"


async def test_other_credit_covers_what_a_void_reopens(shop, maria):
    order = await shop.sell(maria, "100")
    mistake = await shop.pay(maria, "100")
    await shop.deposit(maria, "30")
    assert applied(await shop.void_payment(mistake)) == [(order["id"], "30.00")]
    assert await shop.open_on(order) == ["70.00"]


async def test_a_paid_order_is_voided_only_by_keeping_its_money_as_credit(shop, maria):
    order, other = await shop.sell(maria, "100"), await shop.sell(maria, "25")
    await shop.pay_order(order, "40")
    assert (await refusal(shop.move(order, "void", reason="Wrong"))).code == "has_payments"

    await shop.move(order, "void", reason="Wrong", keep_payments_as_credit=True)
    assert (await shop.open_on(other), await shop.owed_by(maria)) == (["0.00"], "-15.00")


async def test_totals_by_method_cover_the_whole_filter(shop, maria):
    today = shop.farm.day()
    await shop.deposit(maria, "1000", payment_date=shop.farm.day(-1))
    for paid, method in [("70", "cash"), ("30", "cash"), ("45", "card")]:
        await shop.deposit(maria, paid, method=method)
    await shop.void_payment(await shop.deposit(maria, "500"))
    await shop.refund(maria, "12")
    await shop.credit(maria, "8")

    totals = (await shop.client.get("/payments", date_from=today, limit=1))["totals"]
    takings = ("received", "refunded", "net")
    assert amounts(totals, *takings, "credited") == ["145.00", "12.00", "133.00", "8.00"]
    assert {row["method"]: amounts(row, *takings) for row in totals["by_method"]} == {
        "card": ["45.00", "0.00", "45.00"],
        "cash": ["100.00", "12.00", "88.00"],
    }
    cash = await every_item(shop.client.get, "/payments", method="cash", limit=2)
    assert [amount(each) for each in cash] == ["12.00", "500.00", "30.00", "70.00", "1000.00"]


async def test_another_farms_records_answer_exactly_as_missing_ones(shop, maria, new_farm):
    order = await shop.sell(maria, "10")
    payment = await shop.pay(maria, "5")
    stranger = (await new_farm()).owner
    paying, voiding = {"amount": "1", "method": "cash"}, {"reason": "Wrong"}
    for method, path, id, body in [
        ("GET", "/sales/{}", order["id"], None),
        ("GET", "/sales/{}/payments", order["id"], None),
        ("GET", "/payments/{}", payment["id"], None),
        ("GET", "/customers/{}/statement", maria, None),
        ("POST", "/sales/{}/payments", order["id"], paying),
        ("POST", "/customers/{}/payments", maria, paying),
        ("POST", "/customers/{}/refunds", maria, paying),
        ("POST", "/sales/{}/void", order["id"], voiding),
        ("POST", "/payments/{}/void", payment["id"], voiding),
    ]:
        theirs = await stranger.request(method, path.format(id), json=body)
        missing = await stranger.request(method, path.format(stranger.user_id), json=body)
        assert (theirs.status_code, theirs.text) == (404, missing.text), path
    assert (await stranger.get("/sales", customer_id=maria))["items"] == []
