"""Importing again never doubles and never undoes."""

import pytest

from tests.support.shop import Shop
from tests.transfer.books import counts, exported, load, open_on, owed, problems, total

INVOICE = "No,Customer,Date,Amount\n1,Ed,2024-01-01,100\n"
PAYMENTS = "Customer,Date,Amount\n"


@pytest.fixture
async def ed(farm):
    await load(farm, "invoices", INVOICE)
    return (await farm.owner.get("/customers"))["items"][0]


async def pay(farm, ed, amount, day):
    return await (await Shop.open(farm)).pay(ed["id"], amount, payment_date=day)


async def test_a_payment_recorded_by_hand_is_matched_once_and_listed(farm, ed):
    await pay(farm, ed, "20", "2024-02-01")
    summary = await load(farm, "payments", PAYMENTS + "Ed,2024-02-01,20\n" * 2)
    assert counts(summary) == {"created": 1, "unchanged": 1}
    assert [each["row"] for each in summary["matched"]] == [2]
    assert await owed(farm) == {"Ed": "60.00"}


async def test_one_recorded_by_hand_a_day_off_is_asked_about(farm, ed):
    await pay(farm, ed, "20", "2024-02-01")
    file = PAYMENTS + "Ed,2024-02-02,20\n"
    assert "repeats `same`" in (await problems(farm, "payments", file))[2, None]
    assert counts(await load(farm, "payments", file, repeats="same")) == {"unchanged": 1}
    assert counts(await load(farm, "payments", file)) == {"unchanged": 1}


FORMS = [
    "Customer,Date,Amount\nEd,2024-02-01,20\n",
    "Id,Customer,Invoice,Date,Amount\nP1,Ed,,2024-02-01,20\n",
    "Id,Customer,Invoice,Date,Amount\nP1,Ed,1,2024-02-01,20\n",
]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (0, 2, 1)])
async def test_a_payment_stays_one_as_its_id_and_invoice_come_and_go(farm, ed, order):
    for form in order:
        await load(farm, "payments", FORMS[form])
    assert await owed(farm) == {"Ed": "80.00"}
    await load(farm, "payments", FORMS[1].replace("P1", "P2"))
    assert await owed(farm) == {"Ed": "60.00"}


@pytest.mark.parametrize(("answer", "left"), [("new", "52.00"), ("same", "72.00")])
async def test_an_equal_payment_in_another_file_is_asked_about(farm, ed, answer, left):
    first = PAYMENTS + "Ed,2024-02-01,20\nEd,2024-01-15,3\n"
    second = PAYMENTS + "Ed,2024-02-01,20\nEd,2024-02-09,5\n"
    await load(farm, "payments", first)
    assert list(await problems(farm, "payments", second)) == [(2, None)]
    for file in (second, second, first, second + "\n"):
        await load(farm, "payments", file, repeats=answer)
        assert await owed(farm) == {"Ed": left}


async def test_invoices_gain_their_numbers_and_keep_them(farm):
    bare = "Customer,Date,Amount\n" + "Ed,2024-01-01,5\n" * 2
    numbered = "No,Customer,Date,Amount\n" + "".join(f"{n},Ed,2024-01-01,5\n" for n in "789")
    await load(farm, "invoices", bare)
    summary = await load(farm, "invoices", numbered)
    assert counts(summary) == {"updated": 2, "created": 1}
    assert [change["after"] for change in summary["changes"]] == ["7", "8"]
    assert counts(await load(farm, "invoices", bare + "\n")) == {"unchanged": 2}
    assert await open_on(farm) == dict.fromkeys("789", "5.00")


async def test_a_file_that_loses_its_numbers_adds_nothing(farm, ed):
    assert counts(await load(farm, "invoices", PAYMENTS + "Ed,2024-01-01,100\n")) == {
        "unchanged": 1
    }


async def test_rows_that_were_invoices_are_not_added_again_as_lines(farm):
    rows = "Ed,2024-01-01,Eggs,5,{0}\nEd,2024-01-01,Hay,6,{0}\n"
    await load(farm, "invoices", "Customer,Date,Item,Amount,No\n" + rows.format(""))
    found = await problems(farm, "invoices", "Customer,Date,Item,Amount,No\n" + rows.format(7))
    assert "Undo that import" in found[2, "No"]


@pytest.mark.parametrize(
    ("header", "cells"),
    [("Paid", "70"), ("Paid,Status", "70,Paid"), ("Balance", "0"), ("Status", "Paid")],
)
async def test_a_credit_in_the_books_is_not_taken_for_money_paid(farm, ed, header, cells):
    (order,) = (await farm.owner.get("/sales"))["items"]
    await (await Shop.open(farm)).credit(ed["id"], "30", order_id=order["id"])
    await load(farm, "invoices", f"No,Customer,Date,Amount,{header}\n1,Ed,2024-01-01,100,{cells}\n")
    assert await exported(farm, "balances", "paid", "outstanding") == [("70.00", "0.00")]


@pytest.mark.parametrize("invoice", ["2", ""])
async def test_real_payments_replace_assumed_ones_for_good(farm, invoice):
    file = "No,Customer,Date,Amount,Status\n1,Ed,2024-01-01,100,Open\n2,Ed,2024-01-02,50,Paid\n"
    await load(farm, "invoices", file)
    assert await exported(farm, "payments", "amount", "assumed") == [("50.00", "yes")]
    await load(farm, "payments", f"Customer,Invoice,Date,Amount\nEd,{invoice},2024-02-01,30\n")
    await load(farm, "invoices", file + "\n")
    assert await exported(farm, "payments", "amount", "assumed") == [
        ("20.00", "yes"),
        ("30.00", "no"),
    ]


async def test_a_paid_date_replaces_the_assumed_one(farm):
    file = "No,Customer,Date,Amount,Status,Paid on\n1,Ed,2024-01-01,50,Paid,{}\n"
    for day in ("", "2024-02-01"):
        await load(farm, "invoices", file.format(day))
    assert await exported(farm, "payments", "date", "assumed") == [("2024-02-01", "no")]


async def test_payments_that_came_before_their_invoices_are_not_assumed_again(farm):
    await load(farm, "customers", "Name\nEd\n")
    await load(farm, "payments", PAYMENTS + "Ed,2024-02-01,50\n")
    await load(farm, "invoices", "No,Customer,Date,Amount,Status\n1,Ed,2024-01-01,50,Paid\n")
    assert await total(farm, "payments", "amount") == "50.00"


@pytest.mark.parametrize("change", [{"phone": "9"}, {"name": "Edward"}])
@pytest.mark.parametrize("header", ["Name,Phone,Region", "Name,Phone,Id"])
async def test_a_change_by_hand_outlives_the_same_cells(farm, change, header):
    file = f"{header}\nEd,1,7\n"
    await load(farm, "customers", file)
    (ed,) = (await farm.owner.get("/customers"))["items"]
    await farm.owner.patch(f"/customers/{ed['id']}", version=1, **change)
    before = await exported(farm, "customers")
    for again in (file, file + "\n"):
        assert counts(await load(farm, "customers", again)) == {"unchanged": 1}
    assert await exported(farm, "customers") == before
    summary = await load(farm, "customers", file.replace(",1,", ",2,"))
    assert [(each["field"], each["after"]) for each in summary["changes"]] == [("phone", "2")]


async def test_a_renamed_customer_keeps_the_invoices_of_a_grown_file(farm, ed):
    await farm.owner.patch(f"/customers/{ed['id']}", version=1, name="Edward")
    await load(farm, "invoices", INVOICE + "2,Ed,2024-01-02,5\n")
    assert await owed(farm) == {"Edward": "105.00"}


async def test_a_lists_balance_is_an_opening_balance_once(farm):
    file = "Name,Balance\nEd,120\nFlo,-5\nTotal customers: 2,\n"
    for again in (file, file + "\n"):
        await load(farm, "customers", again)
        assert await owed(farm) == {"Ed": "120.00", "Flo": "-5.00"}
    found = await problems(farm, "customers", file.replace("120", "130"))
    assert "owes 130.00 USD" in found[2, "Balance"]
    assert "say 120.00 USD" in found[2, "Balance"]


async def test_a_list_and_its_invoices_bring_each_debt_once_in_either_order(new_farm):
    files = [("customers", "Name,Balance\nEd,100\n"), ("invoices", INVOICE)]
    for order in (files, files[::-1]):
        farm = await new_farm()
        for kind, file in order * 2:
            await load(farm, kind, file)
        assert await open_on(farm) == {"1": "100.00"}


async def test_invoices_that_may_be_part_of_a_lists_balance_are_asked_about(farm):
    await load(farm, "customers", "Name,Balance\nEd,120\n")
    assert "opening balance of 120.00" in (await problems(farm, "invoices", INVOICE))[2, "Customer"]
    await load(farm, "invoices", INVOICE, repeats="new")
    assert await owed(farm) == {"Ed": "220.00"}
