"""What a farmer asks, each in one call of the official MCP client, and by name."""

import json
import secrets

import pytest

from tests.support.sdk import sdk_client
from tests.support.shop import amount, amounts, column, trays

LARGE = {"product": "large eggs", "unit": "tray"}


async def ask(user, tool, **arguments):
    async with sdk_client(user) as client:
        result = await client.call_tool(f"cluckwork_{tool}", arguments)
    return json.loads(result.content[0].text) if result.is_error else result.structured_content


async def tell(user, tool, **arguments):
    return await ask(user, tool, idempotency_key=secrets.token_hex(8), **arguments)


@pytest.fixture
async def owner(shop, maria, set_clock):
    """Tuesday 12 January: Maria owes 540, Ben 200 of his limit of 300, and the bakery nothing."""
    set_clock("2027-01-12T17:00Z")
    await shop.eggs(trays=200)
    await shop.eggs("Small", price="6.00")
    bakery = await shop.customer("Panadería Sol")
    ben = await shop.customer("Ben", credit_limit="300", payment_terms_days=30)
    await shop.sell(maria, lines=trays(30), order_date="2026-10-01")
    await shop.sell(bakery, lines=trays(5), order_date="2026-11-10", payment={"method": "check"})
    await shop.sell(maria, lines=trays(10), order_date="2026-11-20")
    await shop.sell(maria, lines=trays(40, "Small eggs"), order_date="2026-12-15")
    await shop.sell(ben, lines=trays(20), order_date="2026-12-20")
    await shop.pay(maria, "100", payment_date="2027-01-05")
    return shop.client


async def test_who_owes_me_and_for_how_long(owner):
    aging = await ask(owner, "read_aging")
    maria, ben = aging["items"]
    assert (maria["customer"], maria["oldest_days_overdue"]) == ("Maria", 103)
    late = amounts(maria, "days_1_30", "days_31_60", "days_over_90", "outstanding")
    assert late == ["240.00", "100.00", "200.00", "540.00"]
    assert (ben["customer"], amount(ben, "not_due")) == ("Ben", "200.00")
    assert amounts(aging["totals"], "overdue", "outstanding") == ["540.00", "740.00"]


async def test_what_was_owed_on_31_december(owner):
    aging = await ask(owner, "read_aging", as_of="2026-12-31")
    assert amounts(aging["totals"], "days_over_90", "outstanding") == ["300.00", "840.00"]


@pytest.mark.parametrize(
    ("group_by", "changes"),
    [
        ("customer", {"Maria": "140.00", "Ben": "200.00", "Panadería Sol": "-50.00"}),
        ("grade", {"Small": "240.00", "Large": "50.00"}),
    ],
)
async def test_decembers_sales_against_novembers(owner, group_by, changes):
    december = {"date_from": "2026-12-01", "date_to": "2026-12-31"}
    sales = await ask(owner, "read_sales_summary", group_by=group_by, **december)
    assert amount(sales["totals"], "sales") == "440.00"
    assert amount(sales["previous_totals"], "sales") == "150.00"
    assert (amount(sales, "change"), sales["change_percent"]) == ("290.00", 193.3)
    assert {row["name"]: amount(row, "change") for row in sales["items"]} == changes


async def test_who_has_stopped_ordering(owner):
    stopped = await ask(
        owner, "read_sales_summary", group_by="customer", stopped_only=True, date_from="2026-12-01"
    )
    last_orders = [(row["name"], row["last_order_date"]) for row in stopped["items"]]
    assert last_orders == [("Panadería Sol", "2026-11-10")]


async def test_how_much_cash_should_be_in_the_box_tonight(owner, shop, maria):
    await shop.deposit(maria, "600")
    await shop.refund(maria, "25")
    await shop.pay(maria, "1", method="card", keep_surplus_as_credit=True)
    takings = await ask(owner, "list_payments", method="cash", date_from="2027-01-12")
    assert amounts(takings["totals"], "received", "refunded", "net") == [
        "600.00",
        "25.00",
        "575.00",
    ]


async def test_maria_paid_500_so_put_it_against_her_oldest_orders(owner):
    receipt = await tell(owner, "record_payment", customer="maria", amount="500", method="cash")
    assert [amounts(each, "amount", "outstanding") for each in receipt["allocations"]] == [
        ["200.00", "0.00"],
        ["100.00", "0.00"],
        ["200.00", "40.00"],
    ]
    assert amount(receipt, "customer_outstanding") == "40.00"


async def test_she_paid_600_but_owes_540_so_keep_the_rest(owner):
    payment = {"customer": "Maria", "amount": 600, "method": "cash"}
    receipt = await tell(owner, "record_payment", keep_surplus_as_credit=True, **payment)
    assert amounts(receipt, "customer_credit", "customer_outstanding") == ["60.00", "-60.00"]


async def test_ten_trays_of_large_to_the_bakery_paid_cash(owner, shop):
    sale = await tell(
        owner,
        "record_sale",
        customer="panaderia sol",
        lines=[LARGE | {"quantity": 10}],
        payment={"method": "cash"},
    )
    assert (sale["status"], amount(sale["payment"])) == ("confirmed", "100.00")
    assert amounts(sale, "total", "outstanding") == ["100.00", "0.00"]
    assert await shop.in_stock() == 125 * 30


async def test_hold_40_trays_as_a_draft_for_friday(owner, shop):
    order = {"customer": "Ben", "lines": [LARGE | {"quantity": 40}], "order_date": "2027-01-15"}
    draft = await tell(owner, "record_sale", confirm=False, **order)
    assert (draft["status"], draft["order_date"]) == ("draft", "2027-01-15")
    assert amounts(draft, "total", "customer_outstanding") == ["400.00", "200.00"]
    assert await shop.in_stock() == 135 * 30


async def test_marias_statement_for_the_quarter(owner):
    quarter = {"date_from": "2026-10-01", "date_to": "2026-12-31"}
    statement = await ask(owner, "read_statement", customer="Maria", **quarter)
    assert [amount(row, "balance") for row in statement["items"]] == ["300.00", "400.00", "640.00"]
    assert amounts(statement, "opening_balance", "closing_balance") == ["0.00", "640.00"]


async def test_two_trays_arrived_cracked_so_credit_them(owner):
    cracked = [LARGE | {"quantity": 2}]
    note = await tell(owner, "record_credit", kind="credit_note", customer="Ben", lines=cracked)
    assert amounts(note, "amount", "customer_outstanding") == ["20.00", "180.00"]


async def test_that_was_50_not_500_and_the_other_maria(owner, shop, maria):
    await shop.sell(await shop.customer("Maria Lopez"), "80")
    mistake = await shop.pay(maria, "500")

    voided = await tell(owner, "transition_payment", id=mistake["id"], to="voided", reason="Wrong")
    right = await tell(owner, "record_payment", customer="Maria Lopez", amount="50", method="cash")
    assert (voided["voided"], amount(voided, "customer_outstanding")) == (True, "540.00")
    assert amount(right, "customer_outstanding") == "30.00"


@pytest.mark.parametrize(
    ("quantity", "credit_left", "exceeded"), [(11, "1.00", []), (12, "-8.00", ["credit_limit"])]
)
async def test_can_ben_take_more_on_credit_at_ten_percent_off(
    owner, quantity, credit_left, exceeded
):
    before = await owner.get("/audit")
    order = {"customer": "Ben", "lines": [LARGE | {"quantity": quantity}]}
    preview = await tell(
        owner, "record_sale", discount_percent=10, discount_reason="volume", dry_run=True, **order
    )
    assert (amount(preview, "credit_left"), preview["limits_exceeded"]) == (credit_left, exceeded)
    assert (preview["dry_run"], await owner.get("/audit")) == (True, before)


async def test_two_marias_are_both_returned_and_nothing_is_written(owner, shop, maria):
    other = await shop.customer("María", phone="555-0100", note="Pays late")
    before = await owner.get("/audit")

    error = await tell(owner, "record_payment", customer="Maria", amount="5", method="cash")
    assert error["code"] == "ambiguous_name"
    marks = [(each["id"], each["orders"], each["last_order_date"]) for each in error["candidates"]]
    assert marks == [(maria, 3, "2026-12-15"), (other, 0, None)]
    assert "555-0100" not in str(error) and "Pays late" not in str(error)
    assert await owner.get("/audit") == before


async def test_a_misspelt_name_is_never_guessed(owner):
    error = await tell(owner, "record_payment", customer="Marie", amount="5", method="cash")
    assert (error["code"], error["candidates"][0]["name"]) == ("unknown_name", "Maria")
    assert column(await owner.get("/payments"), "payment_date") == ["2027-01-05", "2026-11-10"]


async def test_a_worker_sells_and_learns_no_figure_about_debts(owner, farm):
    worker = await farm.client("worker")
    sale = await tell(worker, "record_sale", customer="Ben", lines=[LARGE | {"quantity": 10}])
    figures = amounts(sale, "total", "outstanding", "customer_outstanding", "credit_left")
    assert figures == ["100.00", None, None, None]

    error = await tell(worker, "record_sale", customer="Ben", lines=[LARGE | {"quantity": 1}])
    assert error["code"] == "manager_required"
    assert not any(character.isdigit() for character in str(error))
