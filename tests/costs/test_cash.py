import asyncio

from cluckwork.commerce.cashbook import movements
from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.core import clock
from cluckwork.core.transaction import transaction
from tests.costs.office import amount
from tests.support.farm import refusal


async def test_the_box_after_diesel_banking_and_a_count(office):
    await office.sell("760", -1, "cash")
    await office.spend("40", category="Transport", paid_by="cash")
    await office.move("transfer", "500")
    assert await office.cash() == {"cash": "220.00", "bank": "500.00", "mobile": "0.00"}

    count = await office.move("count", "212")
    assert (amount(count["expected"]), amount(count["difference"])) == ("220.00", "-8.00")
    await office.sell("10", 0, "cash")
    assert (await office.cash())["cash"] == "222.00"
    assert (await office.cash(-1))["cash"] == "760.00"
    assert amount((await office.profit())["totals"]["profit"]) == "730.00"


async def test_a_count_is_a_fact(office):
    slip = await office.spend("30", paid_by="cash")
    count = await office.move("count", "100")
    await office.void("expenses", slip)
    await office.move("deposit", "90", -3)
    assert (await office.cash())["cash"] == "100.00"
    again = await office.owner.get(f"/cash-movements/{count['id']}")
    assert amount(again["difference"]) == "10.00"
    await office.void("cash-movements", count)
    assert (await office.cash())["cash"] == "90.00"


async def test_a_back_dated_count_is_of_the_end_of_its_day(office):
    await office.move("count", "0", -5)
    await office.move("drawing", "7", -5)
    await office.move("deposit", "20", -4)
    assert [(await office.cash(days))["cash"] for days in (-5, -4)] == ["0.00", "20.00"]


async def test_each_method_has_its_account_unless_one_is_named(office):
    await office.owner.post("/money-accounts", name="Savings", kind="bank")
    for method in ("mobile_payment", "check", "other"):
        await office.sell("5", 0, method)
    await office.spend("3", paid_by="card", account="Savings")
    position = await office.owner.tool("read_cash")
    assert {each["account"]: amount(each["balance"]) for each in position["items"]} == {
        "Cash box": "0.00",
        "Bank": "10.00",
        "Mobile money": "5.00",
        "Savings": "-3.00",
    }
    assert amount(position["total"]) == "12.00"


async def test_refunds_voids_and_returned_payments_move_the_account(office):
    bounced = await office.sell("70", -6, "check")
    await office.owner.write(
        "transition_payment", id=bounced["id"], to="returned", date=office.day(-2), reason="Bounced"
    )
    assert [(await office.cash(days))["bank"] for days in (-3, -2)] == ["70.00", "0.00"]
    account = f"/customers/{office.customer['id']}"
    paid = {"amount": "100", "method": "cash", "keep_surplus_as_credit": True}
    await office.owner.post(f"{account}/payments", **paid)
    refund = await office.owner.post(f"{account}/refunds", amount="30", method="cash")
    assert (await office.cash())["cash"] == "70.00"
    await office.void("payments", refund)
    assert (await office.cash())["cash"] == "100.00"


async def test_a_transfer_needs_two_accounts_and_an_amount(office):
    for wrong in ({"amount": "0"}, {"amount": "5", "account": "bank", "to_account": "Bank"}):
        refused = await refusal(office.do("record_cash_movement", kind="transfer", **wrong))
        assert refused.code == "invalid_input"


async def test_an_account_lists_what_moved_it(office):
    await office.bill("50", -1)
    payment = await office.pay("50", method="cash")
    await office.move("deposit", "80", -2)
    listed = (await office.owner.tool("read_cash", account="cash"))["movements"]
    assert [(each["kind"], each["direction"], amount(each["amount"])) for each in listed] == [
        ("supplier_payment", "out", "50.00"),
        ("cash_movement", "in", "80.00"),
    ]
    assert listed[0]["id"] == payment["id"]


async def test_writes_to_one_day_do_not_wait_for_each_other(office):
    await office.move("deposit", "1")
    async with transaction(office.farm.ctx.attempting(dry_run=True)) as tx:
        box = await money_accounts.choose(tx, "cash", None)
        unfinished = movements.Movement(
            kind="payment", record_id=clock.new_id(), account_id=box, day=tx.today, amount_minor=9
        )
        await movements.post(tx, [unfinished])
        await asyncio.wait_for(office.move("deposit", "2"), 5)
    assert (await office.cash())["cash"] == "3.00"
