"""Discounts, credit limits, and what a worker may learn of money."""

import re

import pytest

from cluckwork.commerce.payments import records as payments
from cluckwork.commerce.payments import takings
from cluckwork.commerce.receivables import aging, balances, statement, summary
from cluckwork.core.errors import Forbidden
from cluckwork.core.paging import PageQuery
from cluckwork.identity.authentication import authenticate
from tests.support.farm import refusal
from tests.support.shop import amount, amounts, trays

MONEY_TIER_FIELDS = ["outstanding", "customer_outstanding", "credit_left", "limits_exceeded"]


async def test_a_price_below_list_needs_a_reason_to_be_confirmed(shop, maria):
    await shop.eggs()
    assert (await shop.sell(maria, lines=trays(1, unit_price="11")))["status"] == "confirmed"
    draft = await shop.draft(maria, lines=trays(1) + trays(1, unit_price="9.99"))

    assert (await refusal(shop.move(draft, "confirm"))).code == "discount_reason_required"
    assert (await refusal(shop.move(draft, "confirm", discount_reason="friend"))).status == 422
    other = shop.move(draft, "confirm", discount_reason="other", discount_note=" ")
    assert (await refusal(other)).code == "discount_note_required"
    order = await shop.move(draft, "confirm", discount_reason="OTHER", discount_note="Fair day")
    assert order["discount_reason"] == "other"


@pytest.mark.parametrize("role", ["sales", "worker"])
async def test_the_largest_discount_binds_all_but_admins(shop, maria, role):
    await shop.eggs()
    await shop.set_farm(max_discount_percent="10")
    staff, manager = await shop.staffed_by(role), await shop.staffed_by("manager")
    await staff.sell(maria, lines=trays(1, unit_price="9.00"), discount_reason="volume")

    draft = await staff.draft(maria, lines=trays(1, unit_price="8.99"), discount_reason="volume")
    assert (await refusal(staff.move(draft, "confirm"))).code == "discount_over_limit"
    assert (await manager.move(draft, "confirm"))["limits_exceeded"] == ["max_discount"]


async def test_a_percentage_off_never_rounds_past_itself(shop, maria):
    await shop.eggs(price="9.99")
    await shop.set_farm(max_discount_percent="12.5")
    sales = await shop.staffed_by("sales")
    order = await sales.sell(maria, lines=trays(2), discount_percent=12.5, discount_reason="volume")
    assert amounts(order["lines"][0], "unit_price", "total") == ["8.75", "17.50"]


async def test_a_credit_limit_binds_sales_staff_and_a_manager_can_pass_it(shop):
    ben = await shop.customer("Ben", credit_limit="100")
    sales, manager = await shop.staffed_by("sales"), await shop.staffed_by("manager")
    assert amount(await sales.sell(ben, "60"), "credit_left") == "40.00"
    at_limit = await sales.sell(ben, "40")
    assert (amount(at_limit, "credit_left"), at_limit["limits_exceeded"]) == ("0.00", [])

    draft = await sales.draft(ben, "0.01")
    refused = await refusal(sales.move(draft, "confirm"))
    assert refused.code == "credit_limit_exceeded"
    assert "0.01 USD over the limit of 100.00 USD" in refused.message
    over = await manager.move(draft, "confirm")
    assert (amount(over, "credit_left"), over["limits_exceeded"]) == ("-0.01", ["credit_limit"])


async def test_the_limit_is_checked_after_the_payment_in_the_same_call(shop):
    ben = await shop.customer("Ben", credit_limit="100")
    sales = await shop.staffed_by("sales")
    short = sales.sell(ben, "150", payment={"amount": "49.99", "method": "cash"})
    assert (await refusal(short)).code == "credit_limit_exceeded"
    assert (await shop.client.get("/payments"))["items"] == []

    sale = await sales.sell(ben, "150", payment={"amount": "50", "method": "cash"})
    assert amounts(sale, "outstanding", "credit_left") == ["100.00", "0.00"]


async def test_a_customer_over_the_limit_can_still_buy_for_cash(shop):
    ben = await shop.customer("Ben", credit_limit="0")
    await shop.sell(ben, "30")
    sale = await (await shop.staffed_by("sales")).sell(ben, "5", payment={"method": "cash"})
    assert (amount(sale, "outstanding"), sale["limits_exceeded"]) == ("0.00", ["credit_limit"])


async def test_a_worker_over_the_limit_hears_only_that_a_manager_must_confirm(shop):
    ben = await shop.customer("Ben", credit_limit="100")
    await shop.sell(ben, "77")
    worker = await shop.staffed_by("worker")

    refused = await refusal(worker.sell(ben, "24"))
    assert refused.code == "manager_required"
    assert not re.search("[0-9]", str(refused.body | {"status": None}))

    lines = trays(1, "Goods", unit_price="24")
    preview = await worker.client.post(
        "/sales?dry_run=true", customer_id=ben, lines=lines, confirm=True
    )
    assert [preview[name] for name in MONEY_TIER_FIELDS] == [None] * 4
    assert await shop.owed_by(ben) == "77.00"


async def test_a_worker_sees_totals_and_nothing_that_a_payment_changes(shop, maria):
    worker = await shop.staffed_by("worker")
    order = await worker.sell(maria, "40")
    assert amount(order, "total") == "40.00"
    assert [order[name] for name in MONEY_TIER_FIELDS] == [None] * 4

    paths = ["/sales", f"/sales/{order['id']}", "/customers", f"/customers/{maria}"]
    before = [await worker.client.get(path) for path in paths]
    assert before[0]["items"][0]["outstanding"] is None
    await shop.pay(maria, "40")
    assert [await worker.client.get(path) for path in paths] == before


async def test_a_worker_is_refused_every_question_about_debts(shop, maria):
    worker, order = await shop.staffed_by("worker"), await shop.sell(maria, "40")
    for call in [
        worker.client.get("/sales", unpaid=True),
        worker.client.get(f"/sales/{order['id']}/payments"),
        worker.client.get("/payments"),
        worker.client.get("/customers/balances"),
        worker.client.get(f"/customers/{maria}/statement"),
        worker.client.get("/reports/aging"),
        worker.client.get("/reports/sales"),
        worker.client.delete(f"/customers/{maria}"),
        worker.pay(maria, "1"),
        worker.pay_order(order, "1"),
        worker.sell(maria, "1", payment={"method": "cash"}),
    ]:
        assert (await refusal(call)).status == 403


async def test_money_reads_ask_the_policy_themselves(shop, maria, server):
    payment = await shop.deposit(maria, "5")
    ctx = await authenticate(server.db, (await shop.farm.client("worker")).token, "api")
    for service, *arguments in [
        (balances.page, balances.BalanceQuery()),
        (aging.read, aging.AgingQuery()),
        (statement.read, "Maria", statement.StatementQuery()),
        (summary.read, summary.SummaryQuery()),
        (takings.page, takings.PaymentQuery()),
        (payments.get, payment["id"]),
        (payments.list_for_order, "SO-00000000", PageQuery()),
    ]:
        with pytest.raises(Forbidden):
            await service(ctx, *arguments)
