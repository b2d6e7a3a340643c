"""Prices, expenses, opening balances and breeds' standards."""

from tests.support.farm import refusal
from tests.transfer.books import counts, download, exported, figures, load, owed, problems

EXPENSES = """
    Date,Category,Vendor,Subtotal,Tax,Total,Due date,Paid on,Payment method
    2024-01-02,Feed,Mill,100,16,116,,,Cash
    2024-01-03,Feed,Mill,50,,50,2024-02-03,,
    2024-01-04,Straw,,20,,20,2024-02-04,2024-01-20,Bank
    Total,,,170,16,186,,,
"""


async def test_an_invoice_with_no_price_takes_that_of_its_day_and_customer(farm):
    await load(farm, "products", "Name,Price\nHay,8\n")
    await load(farm, "customers", "Name\nEd\nFlo\n")
    file = "Product,Customer,From,Price\nHay,,2024-02-01,90\nHay,Ed,2024-01-01,5\n"
    summary = await load(farm, "prices", file)
    assert (counts(summary), [each["row"] for each in summary["unusual"]]) == ({"created": 2}, [2])
    assert counts(await load(farm, "prices", file + "\n")) == {"unchanged": 2}
    sales = "Ed,2024-03-01,Hay,1\nFlo,2024-01-15,Hay,1\nFlo,2024-03-01,Hay,1\n"
    await load(farm, "invoices", "Customer,Date,Item,Qty\n" + sales)
    assert await owed(farm) == {"Flo": "98.00", "Ed": "5.00"}


async def test_expenses_are_paid_at_once_paid_later_or_bills(farm, new_farm):
    summary = await load(farm, "expenses", EXPENSES)
    assert figures(summary) == {"spent": "186.00", "paid": "136.00", "owed": "50.00"}
    columns = ("category", "amount", "tax", "outstanding", "paid_by")
    expected = [
        ("Feed", "116.00", "16.00", "0.00", "cash"),
        ("Feed", "50.00", "0.00", "50.00", ""),
        ("Straw", "20.00", "0.00", "0.00", ""),
    ]
    assert await exported(farm, "expenses", *columns) == expected
    assert counts(await load(farm, "expenses", EXPENSES + "\n")) == {"unchanged": 3}
    other = await new_farm()
    await load(other, "expenses", await download(farm, "expenses"))
    assert await exported(other, "expenses", *columns) == expected


async def test_an_expense_whose_parts_do_not_add_up_stops(farm):
    found = await problems(farm, "expenses", "Date,Subtotal,Tax,Total\n2024-01-02,100,16,120\n")
    assert "120.00 USD, but the net amount and the tax come to 116.00" in found[2, "Total"]


async def test_costs_need_their_scopes(farm):
    await load(farm, "expenses", EXPENSES)
    client = await farm.client("owner", ["farm:read", "farm:manage"])
    for call in (load(farm, "expenses", EXPENSES, client=client), client.get("/exports/expenses")):
        assert (await refusal(call)).code == "insufficient_scope"
    assert "186.00" not in (await client.request("GET", "/audit")).text
    assert (await client.get("/past-imports"))["items"] == []
    assert "expenses" not in [each["name"] for each in (await client.get("/exports"))["items"]]
    assert b"expenses.csv" not in (await client.request("GET", "/exports/all")).content
    assert b"expenses.csv" in await download(farm, "all")


async def test_opening_balances_age_and_are_no_sales(farm):
    file = "Customer,Date,Amount\nEd,2024-01-01,70\nEd,2024-02-01,70\nFlo,2024-01-01,-5\n"
    assert counts(await load(farm, "opening-balances", file)) == {"created": 3}
    assert counts(await load(farm, "opening-balances", file + "\n")) == {"unchanged": 3}
    assert await exported(farm, "balances", "confirmed_total", "outstanding") == [
        ("0.00", "140.00"),
        ("0.00", "-5.00"),
    ]


async def test_a_standard_takes_ranges_and_the_breed_of_a_flock(farm):
    began = {"placement_date": "2024-01-01", "initial_count": 9}
    await farm.owner.post("/flocks", name="North", breed="Brown", **began)
    file = "Age (weeks),% Hen-Day,Feed g\n17,-,70\n20,45-55,90-100\n30,95.5%,\n"
    assert "No breed" in (await problems(farm, "breed-standard", file))[3, "breed"]
    await load(farm, "breed-standard", file, flock="North")
    found = await exported(farm, "breed-standard", "breed", "age_week", "lay_rate", "feed_grams")
    assert found == [("Brown", "20", "50.00", "95"), ("Brown", "30", "95.50", "")]
    own = await download(farm, "breed-standard")
    assert counts(await load(farm, "breed-standard", own)) == {"unchanged": 1}
