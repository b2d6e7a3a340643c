import asyncio

import pytest

from tests.costs.office import amount
from tests.support.farm import refusal


async def owed(office):
    (mill,) = (await office.owner.tool("list_suppliers"))["items"]
    return amount(mill["owed"])


async def test_a_new_farm_has_nine_categories(office):
    names = {each["name"] for each in (await office.owner.get("/expense-categories"))["items"]}
    assert (
        " ".join(sorted(names))
        == "Birds Feed Health Other Packaging Repairs Transport Utilities Wages"
    )


async def test_bills_fall_due_and_payments_settle_the_earliest_due(office):
    await office.bill("2640", -3, due=27)
    await office.bill("300", -2, due=4)
    await office.spend("40", paid_by="cash")
    week = await office.owner.tool("list_expenses", unpaid=True, due_by=office.day(7))
    assert (len(week["items"]), amount(week["totals"]["outstanding"])) == (1, "300.00")

    paid = await office.pay("1000")
    assert (amount(paid["still_owed"]), await owed(office)) == ("1940.00", "1940.00")
    assert await office.open_bills() == ["1940.00"]
    assert (await office.cash())["bank"] == "-1000.00"
    everything = await office.owner.tool("list_expenses", limit=1)
    assert amount(everything["totals"]["amount"]) == "2980.00"

    await office.void("supplier-payments", paid)
    assert await office.open_bills() == ["300.00", "2640.00"]
    assert (await office.cash())["bank"] == "0.00"


async def test_a_bill_takes_its_suppliers_terms(office):
    await office.owner.patch(f"/suppliers/{office.mill['id']}", version=1, payment_terms_days=14)
    assert (await office.spend("5", -4, supplier="valley mill"))["due_date"] == office.day(10)


async def test_paying_more_than_is_owed_must_be_meant(office):
    bill = await office.bill("100")
    assert (await refusal(office.pay("1000"))).code == "surplus"
    assert (await refusal(office.pay("101", expense=bill["id"]))).code == "overpayment"
    await office.pay("150", keep_surplus_as_credit=True)
    assert await owed(office) == "-50.00"
    assert amount((await office.bill("80"))["outstanding"]) == "30.00"


async def test_payments_that_race_cannot_both_take_one_bill(office):
    await office.bill("100")
    results = await asyncio.gather(*[office.pay("100") for _ in range(4)], return_exceptions=True)
    assert sorted(getattr(each, "code", "paid") for each in results) == ["paid", *["surplus"] * 3]


async def test_voiding_a_paid_bill_leaves_the_money_with_the_supplier(office):
    wrong = await office.bill("500", -5)
    await office.pay("500", -4, expense=wrong["id"])
    await office.void("expenses", wrong)
    assert (await owed(office), (await office.cash())["bank"]) == ("-500.00", "-500.00")
    assert amount((await office.bill("550", -5))["outstanding"]) == "50.00"


async def test_a_bill_with_no_supplier_is_paid_by_its_id(office):
    bill = await office.spend("90")
    payment = await office.do("pay_supplier", expense=bill["id"], amount="60", method="cash")
    assert await office.open_bills() == ["30.00"]
    assert (await refusal(office.void("expenses", bill))).code == "has_payments"
    await office.void("supplier-payments", payment)
    await office.void("expenses", bill)
    assert (await office.open_bills(), await office.costs()) == ([], "0.00")


async def test_a_suppliers_credit_lowers_the_bill_and_the_cost(office):
    await office.bill("500", -5)
    await office.spend("120", supplier="Valley Mill", credit=True)
    await office.spend("30", credit=True, paid_by="cash")
    assert (await office.open_bills(), await office.costs()) == (["380.00"], "350.00")
    assert (await office.cash())["cash"] == "30.00"


async def test_recoverable_tax_is_no_cost(office):
    await office.do("save_tax_rates", items=[{"name": "VAT", "percent": "20"}])
    lines = [{"supply": "Mash", "quantity": 100, "amount": "120"}]
    bill = await office.spend("132", category="Transport", lines=lines, tax_rate="VAT")
    assert (amount(bill["tax"]), amount(bill["outstanding"])) == ("22.00", "132.00")
    await office.use(50)
    report = await office.profit(group_by="category")
    costs = {each["name"]: amount(each["costs"]) for each in report["items"]}
    assert costs == {"Feed": "50.00", "Transport": "10.00"}


async def test_bought_in_eggs_take_one_call_and_a_void_takes_them_back(office):
    eggs = {"grade": "Large", "quantity": 50, "unit": "trays", "unit_price": "6.00"}
    bought = await office.do("record_expense", supplier="Valley Mill", eggs=eggs, paid_by="cash")
    assert (amount(bought["amount"]), bought["eggs"]) == ("300.00", 1500)
    (lot,) = (await office.owner.get("/stock/lots"))["items"]
    assert (lot["eggs"], lot["supplier"]) == (1500, "Valley Mill")
    await office.lay(30)
    await office.spend("3")
    totals = (await office.profit())["totals"]
    assert (amount(totals["costs"]), amount(totals["cost_per_tray"])) == ("303.00", "3.00")
    await office.void("expenses", bought)
    assert [each["eggs"] for each in (await office.owner.get("/stock/lots"))["items"]] == [30]


MASH = {"supply": "Mash", "quantity": 1}


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"amount": "5"}, "category"),
        ({"category": "Other"}, "amount"),
        ({"category": "Other", "amount": "5", "tax": "5"}, "tax"),
        ({"category": "Other", "amount": "5", "account": "bank"}, "paid_by"),
        ({"category": "Other", "amount": "5", "due_date": "2000-01-01"}, "due_date"),
        ({"category": "Other", "amount": "5", "credit": True}, "supplier"),
        ({"amount": "5", "lines": [MASH | {"amount": "6"}]}, "lines"),
        ({"amount": "5", "lines": [MASH, MASH]}, "lines"),
        ({"amount": "5", "lines": [MASH], "spread_months": 3}, "spread_months"),
    ],
)
async def test_an_expense_that_contradicts_itself_is_refused(office, wrong, field):
    refused = await refusal(office.do("record_expense", **wrong))
    assert (refused.code, field in refused.message) == ("invalid_input", True)


async def test_slips_are_held_by_tools_and_not_by_routes(office):
    def spend(amount, **more):
        return office.owner.write("record_expense", category="Transport", amount=amount, **more)

    first = await spend("40")
    assert first["id"] in str((await refusal(spend("40"))).body)
    for slip in ("120.01", "13"):
        held = await refusal(spend(slip))
        assert (held.code, "40.00" in held.message) == ("unusual", True)
    assert (await refusal(spend("41", date=office.day(-91)))).code == "unusual"
    await spend("120")
    await spend("4000", allow_unusual=True)
    await office.owner.post("/expenses", category_id="Transport", amount="4000")
    assert await office.costs() == "8160.00"


async def test_a_supply_is_held_by_its_unit_cost_and_a_bill_by_its_number(office):
    def buy(kg, amount, **more):
        lines = [{"supply": "Mash", "quantity": kg, "amount": amount}]
        return office.owner.write("record_expense", supplier="Valley Mill", lines=lines, **more)

    await buy(100, "50", reference="A-17", date=office.day(-20))
    await buy(6000, "2640")
    assert (await refusal(buy(120, "2641"))).code == "unusual"
    assert (await refusal(buy(100, "55", reference="A-17"))).code == "possible_duplicate"


async def test_a_payment_is_held_when_repeated(office):
    await office.bill("900", -30)
    await office.pay("100", -20, reference="QK7")
    again = {"supplier": "Valley Mill", "method": "bank_transfer"}
    for twin in ({"amount": "100", "date": office.day(-20)}, {"amount": "7", "reference": "QK7"}):
        held = await refusal(office.owner.write("pay_supplier", **again | twin))
        assert held.code == "possible_duplicate"
