"""An invoice comes to what its file says is owed, or the import stops with both figures."""

import pytest

from tests.support.farm import refusal
from tests.transfer import files
from tests.transfer.books import (
    close_books,
    counts,
    exported,
    figures,
    load,
    open_on,
    owed,
    problems,
)


def invoice(header, *rows):
    return f"No,Customer,Date,{header}\n" + "".join(f"1,Ed,2024-01-05,{row}\n" for row in rows)


@pytest.mark.parametrize(
    ("header", "rows", "total", "tax"),
    [
        ("Qty,Price,VAT", ["4,25,20"], "120.00", "20.00"),
        ("Qty,Price,VAT %", ["4,25,20"], "120.00", "20.00"),
        ("Qty,Price,Tax", ["4,25,VAT (20%)"], "120.00", "20.00"),
        ("Qty,Price,Tax rate", ["1,1.05,10"] * 3, "3.47", "0.32"),
        ("Qty,Price,Tax rate,Total", ["1,1.05,10,3.48"] * 3, "3.48", "0.33"),
        ("Qty,Price,Tax rate,Total", ["4,25,0.2,120"], "120.00", "20.00"),
        ("Qty,Price,Tax,Total", ["4,30,20,120"], "120.00", "20.00"),
        ("Qty,Price,GST,PST", ["4,25,5,7"], "112.00", "12.00"),
        ("Item,Qty,Price,Tax", ["A,4,25,22", "B,1,10,22"], "132.00", "22.00"),
        ("Item,Qty,Price,Tax", ["A,4,25,20", "B,1,10,2"], "132.00", "22.00"),
        ("Net,VAT", ["100,20"], "120.00", "20.00"),
        ("Total,VAT", ["120,20"], "120.00", "20.00"),
        ("Amount,VAT,Total", ["100,20,120"], "120.00", "20.00"),
        ("Subtotal,VAT,Amount", ["100,20,120"], "120.00", "20.00"),
        ("Amount,VAT,Paid,Balance", ["120,20,0,120"], "120.00", "20.00"),
        ("Qty,Price,Discount", ["4,50,10%"], "180.00", "0.00"),
        ("Qty,Price,Discount amount", ["4,50,10"], "190.00", "0.00"),
        ("Qty,Price,Discount,Total", ["4,50,10,190"], "190.00", "0.00"),
        ("Qty,Price,Discount,Amount", ["4,50,10,180"], "180.00", "0.00"),
        ("Qty,UnitAmount,Discount", ["4,50,10"], "180.00", "0.00"),
        ("Item,Qty,Price", ["A,4,25", "Loyalty,1,-10"], "90.00", "0.00"),
        ("Item,Qty,Price,Shipping", ["A,4,25,7", "B,1,10,7"], "117.00", "0.00"),
        ("Item,Qty,Price,Shipping,Total", ["A,4,25,7,124", "B,1,10,7,124"], "124.00", "0.00"),
        ("Qty,Price,Round off,Total", ["3,3.34,-0.02,10"], "10.00", "0.00"),
        ("Qty,Price", ["2.5,9.99"], "24.98", "0.00"),
        ("Qty,Price", ["360,0.3167"], "114.01", "0.00"),
        ("Qty,Price,Amount", ["3,3.33,10"], "10.00", "0.00"),
        ("Item,Qty,Price,Amount", ["A,4,25,110", "B,1,10,110"], "110.00", "0.00"),
        ("Description,Qty,Price", ["A,4,25", "Thank you,,"], "100.00", "0.00"),
    ],
)
async def test_what_an_invoice_comes_to(farm, header, rows, total, tax):
    await load(farm, "invoices", invoice(header, *rows))
    assert await exported(farm, "orders", "total", "tax") == [(total, tax)]


@pytest.mark.parametrize(
    ("header", "rows", "answers"),
    [
        ("Amount,VAT", ["100,20"], {"subtotal=Amount": "120.00", "total=Amount": "100.00"}),
        (
            "Qty,Price,Discount",
            ["4,50,10"],
            {"discount_percent=Discount": "180.00", "discount_amount=Discount": "190.00"},
        ),
        ("Item,Amount", ["A,65", "B,65"], {"amount=Amount": "130.00", "total=Amount": "65.00"}),
        (
            "Amount,Discount %",
            ["100,10"],
            {"subtotal=Amount": "90.00", "total=Amount": "100.00"},
        ),
        ("Amount,Shipping", ["100,7"], {"subtotal=Amount": "107.00", "total=Amount": "100.00"}),
    ],
)
async def test_what_could_be_either_is_asked_and_each_answer_is_right(farm, header, rows, answers):
    file = invoice(header, *rows)
    (cause,) = (await problems(farm, "invoices", file)).values()
    for answer, total in answers.items():
        assert f"map `{answer}`" in cause
        summary = await load(farm, "invoices", file, map=answer, dry_run=True)
        assert figures(summary)["invoiced"] == total


async def test_an_amount_due_beside_a_payment_is_asked_about(farm):
    file = invoice("Amount Due,Paid", "100,40")
    assert list(await problems(farm, "invoices", file)) == [(2, "Amount Due")]
    for field, left in (("total", "60.00"), ("amount_due", "100.00")):
        summary = await load(farm, "invoices", file, map=f"{field}=Amount Due", dry_run=True)
        assert figures(summary)["owed"] == left


async def test_a_heading_of_another_kind_is_no_customer(farm):
    file = ",Date,Customer,Amount\nEggs,,,\n,2024-01-05,Ed,5\n,2024-01-06,,5\n"
    assert list(await problems(farm, "invoices", file)) == [(4, "Customer")]


async def test_a_fraction_under_a_percentage_is_not_guessed(farm):
    (cause,) = (
        await problems(farm, "invoices", invoice("Qty,Price,Discount %", "4,25,0.1"))
    ).values()
    assert "99.90 USD or to 90.00 USD" in cause


@pytest.mark.parametrize(
    ("header", "row", "first", "second"),
    [
        ("Qty,Price,Total", "4,25,116", "116.00", "100.00"),
        ("Total,Paid,Balance", "100,30,50", "50.00", "70.00"),
        ("Total,Paid,Balance", "100,80,50", "80.00", "50.00"),
        ("Total,Balance", "100,130", "100.00", "130.00"),
        ("Total,Paid", "100,130", "100.00", "130.00"),
    ],
)
async def test_figures_that_disagree_are_both_shown(farm, header, row, first, second):
    (cause,) = (await problems(farm, "invoices", invoice(header, row))).values()
    assert first in cause
    assert second in cause


@pytest.mark.parametrize(
    ("header", "row", "left"),
    [
        ("Total,Status", "100,Paid", "0.00"),
        ("Total,Status", "100,Overdue by 3 days", "100.00"),
        ("Total,Paid", "100,yes", "0.00"),
        ("Total,Paid", "100,No", "100.00"),
        ("Total,Paid", "100,30", "70.00"),
        ("Total,Balance", "100,30", "30.00"),
        ("Total,Type", "100,Sales Receipt", "0.00"),
        ("Total,Balance,WriteOff Amount", "100,0,40", "0.00"),
    ],
)
async def test_what_is_still_owed(farm, header, row, left):
    assert figures(await load(farm, "invoices", invoice(header, row)))["owed"] == left
    assert await open_on(farm) == {"1": left}


@pytest.mark.parametrize(
    ("header", "row"), [("Total,Status", "100,Partial"), ("Total,Status,Balance", "100,Paid,30")]
)
async def test_a_status_that_the_figures_do_not_bear_out_stops(farm, header, row):
    assert len(await problems(farm, "invoices", invoice(header, row))) == 1


async def test_naming_the_balance_as_the_amount_brings_only_what_is_owed(farm):
    await load(farm, "invoices", invoice("Total,Balance", "100,30"), map="amount=Balance")
    assert await exported(farm, "orders", "total", "outstanding") == [("30.00", "30.00")]


async def test_a_credit_that_an_invoice_has_used_is_not_counted_twice(farm):
    file = """
        No,Type,Customer,Date,Total,Balance
        1,Invoice,Ed,2024-01-01,50,50
        2,Invoice,Ed,2024-01-02,100,20
        1,Credit Note,Ed,2024-01-03,-30,0
    """
    told = figures(await load(farm, "invoices", file))
    assert told == {"invoiced": "150.00", "paid": "50.00", "owed": "70.00", "credited": "30.00"}
    assert await open_on(farm) == {"1": "50.00", "2": "20.00"}
    assert counts(await load(farm, "invoices", file + "\n")) == {"unchanged": 3}


async def test_a_credit_that_was_used_on_nothing_in_sight_stops(farm):
    file = "No,Type,Customer,Date,Total,Balance\nC1,Credit Note,Ed,2024-01-03,-30,0\n"
    assert "30.00 USD of this credit" in (await problems(farm, "invoices", file))[2, "Balance"]


@pytest.mark.parametrize("label", ["Total", "Summe", ""])
async def test_a_row_of_totals_must_equal_what_is_stored(farm, label):
    file = "No,Customer,Date,Amount\n1,Ed,2024-01-01,600\n2,Ed,2024-01-02,600\n{},,,{}\n"
    found = await problems(farm, "invoices", file.format(label, 1300))
    assert "total of 1300, but the rows above it come to 1200" in found[4, "Amount"]
    await load(farm, "invoices", file.format(label, '"1,200"'))
    assert await owed(farm) == {"Ed": "1200.00"}


@pytest.mark.parametrize(
    ("title", "cell"), [("Crate fee", "5"), ("Pfand", "2.50"), ("Deposit", "20"), ("Misc", "$5")]
)
async def test_an_unread_column_that_may_be_money_stops_until_it_is_explained(farm, title, cell):
    file = invoice(f"Qty,Price,{title}", f"4,25,{cell}")
    refused = await refusal(load(farm, "invoices", file))
    assert (refused.code, refused.body["unread_columns"]) == ("unread_column", [title])
    await load(farm, "invoices", file, ignore=title)
    assert await owed(farm) == {"Ed": "100.00"}


async def test_unrelated_and_empty_columns_pass(farm):
    header = "Qty,Price,Route,PO Number,Weight kg,Exchange Rate,Driver,Fee"
    await load(farm, "invoices", invoice(header, "4,25,3,7781,12.50,1.00,Jo,0.00"))
    assert await owed(farm) == {"Ed": "100.00"}


async def test_a_description_makes_no_product_but_may_name_one(farm):
    await farm.owner.post("/products", name="Hay")
    prose = "Left at the back door as agreed. " * 9
    await load(farm, "invoices", invoice("Description,Amount", "hay,1", "Week 2,2", f"{prose},4"))
    assert await exported(farm, "products", "name") == [("Hay",)]
    rows = await exported(farm, "invoices", "product", "description", "note")
    assert [row[:2] for row in rows] == [("Hay", ""), ("", "Week 2"), ("", "Invoice amount")]
    assert rows[0][2] == prose.strip()


@pytest.mark.parametrize("result", [0, ""])
async def test_formulas_that_were_never_calculated_stop_and_the_mended_file_comes_in(farm, result):
    header, row = ["No", "Customer", "Date", "Amount"], [1, "Ed", "2024-01-05"]
    unworked = files.workbook(corner=(1, 2), A=[header, [*row, files.Formula("=6*10", result)]])
    assert "never calculated" in (await problems(farm, "invoices", unworked))[3, "Amount"]
    await load(farm, "invoices", files.workbook(A=[header, [*row, files.Formula("=6*10", 60)]]))
    assert await owed(farm) == {"Ed": "60.00"}


async def test_invoices_that_all_come_to_nothing_stop(farm):
    assert (await refusal(load(farm, "invoices", invoice("Amount", "0")))).code == "no_amounts"


@pytest.mark.parametrize("kind", ["invoices", "payments", "opening-balances"])
async def test_a_closed_period_refuses(farm, kind):
    await farm.owner.post("/customers", name="Ed")
    await close_books(farm, "2024-01-31")
    found = await problems(farm, kind, "Customer,Date,Amount\nEd,2024-01-31,5\nEd,2024-02-01,5\n")
    assert list(found) == [(2, "Date")]
    assert "closed through 2024-01-31" in found[2, "Date"]
