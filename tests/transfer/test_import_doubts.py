"""Rows that could be taken for money that they are not, or for records that they are not."""

import pytest

from tests.transfer.books import counts, exported, figures, load, owed, problems


@pytest.mark.parametrize("title", ["Total", "Invoice Total", "InvoiceAmount"])
async def test_a_total_repeated_on_every_line_is_not_added_up_unasked(farm, title):
    file = f"No,Customer,Date,Item,{title}\n1,Ed,2024-01-01,Eggs,100\n1,Ed,2024-01-01,Hay,100\n"
    assert f"map `amount={title}`" in (await problems(farm, "invoices", file))[2, title]
    await load(farm, "invoices", file, map=f"amount={title}")
    assert await owed(farm) == {"Ed": "200.00"}


@pytest.mark.parametrize(
    ("kind", "title", "cells"),
    [
        ("payments", "Status", ["Reversed", "Refunded", "Pending"]),
        ("invoices", "Status", ["Quote", "Written off"]),
        ("invoices", "Type", ["Estimate", "Bill"]),
    ],
)
async def test_a_word_that_is_not_known_is_refused(farm, kind, title, cells):
    rows = "".join(f"Ed,2024-01-01,5,{cell}\n" for cell in cells)
    found = await problems(farm, kind, f"Customer,Date,Amount,{title}\n{rows}")
    assert list(found) == [(line, title) for line in range(2, 2 + len(cells))]
    assert "is not one of" in found[2, title]


@pytest.mark.parametrize(("kind", "status"), [("invoices", "Voided"), ("payments", "Bounced")])
async def test_a_standing_record_that_the_file_now_calls_void_is_told(farm, kind, status):
    await farm.owner.post("/customers", name="Ed")
    file = "Customer,Date,Amount,Status\nEd,2024-01-01,5,{}\n"
    await load(farm, kind, file.format(""))
    (note,) = (await load(farm, kind, file.format(status)))["notes"]
    assert note.startswith("Row 2 is void or a draft, but that record stands")


async def test_a_changed_due_date_is_not_called_unchanged(farm):
    file = "No,Customer,Date,Due,Amount\n1,Ed,2024-01-01,2024-02-0{},5\n"
    await load(farm, "invoices", file.format(1))
    assert "due 2024-02-01" in (await problems(farm, "invoices", file.format(2)))[2, "No"]


async def test_swapped_grades_are_not_called_unchanged(farm):
    await farm.owner.post("/flocks", name="A", placement_date="2024-01-01", initial_count=900)
    file = "Flock,Date,Large,Small\nA,2024-01-02,{}\n"
    await load(farm, "daily-entries", file.format("600,200"))
    assert list(await problems(farm, "daily-entries", file.format("200,600"))) == [(2, "Date")]


async def test_more_columns_do_not_make_another_payment(farm):
    await farm.owner.post("/customers", name="Di")
    await load(farm, "payments", "Customer,Date,Amount\nDi,2024-02-01,20\n")
    fuller = "Customer,Date,Amount,Method,Ref\nDi,2024-02-01,{},cash,{}\n"
    assert counts(await load(farm, "payments", fuller.format(20, "A"))) == {"unchanged": 1}
    await load(farm, "payments", fuller.format(30, "B"))
    assert list(await problems(farm, "payments", fuller.format(30, "C"))) == [(2, None)]
    await load(farm, "payments", fuller.format(30, "C"), map="id=Ref")
    assert await owed(farm) == {"Di": "-80.00"}


@pytest.mark.parametrize(
    ("row", "title"), [("1,Ed,2024-01-01,Subtotal,30", "Item"), ("2,Total,2024-01-31,,30", "Name")]
)
async def test_a_sum_that_looks_like_a_sale_is_not_added_again(farm, row, title):
    file = f"No,Name,Date,Item,Amount\n1,Ed,2024-01-01,Eggs,10\n1,Ed,2024-01-01,Hay,20\n{row}\n"
    assert "row of totals" in (await problems(farm, "invoices", file))[4, title]


async def test_a_customer_called_total_can_be_invoiced_once_it_exists(farm):
    await load(farm, "customers", "Name\nTotal\nZed\n")
    await load(farm, "invoices", "Name,Date,Amount\nTotal,2024-01-31,30\n")
    assert await owed(farm) == {"Total": "30.00", "Zed": "0.00"}


@pytest.mark.parametrize(("title", "cell"), [("Balance", "100"), ("Status", "Partial")])
async def test_a_paid_date_does_not_settle_what_the_row_calls_owed(farm, title, cell):
    file = f"Customer,Date,Amount,Date paid,{title}\nEd,2024-01-01,100,2024-01-20,{cell}\n"
    assert "still owed" in (await problems(farm, "invoices", file))[2, "Date paid"]


async def test_a_paid_column_holds_amounts_or_words(farm):
    file = "Customer,Date,Amount,Paid,Date paid\nEd,2024-01-01,100,{},2024-01-20\n"
    found = await problems(farm, "invoices", file.format("Soon"))
    assert "is not one of: yes, no" in found[2, "Paid"]
    assert figures(await load(farm, "invoices", file.format("Yes"), dry_run=True))["owed"] == "0.00"
    await load(farm, "invoices", file.format(40))
    assert await owed(farm) == {"Ed": "60.00"}


async def test_a_running_balance_is_not_added_up(farm):
    file = "Customer,Date,Debit,Balance\nEd,2024-01-01,10,10\nEd,2024-01-02,20,30\n"
    await load(farm, "invoices", file)
    assert await owed(farm) == {"Ed": "30.00"}


async def test_a_payment_is_not_read_from_its_invoices_columns(farm):
    file = "Invoice No,Customer,Date,Amount,Amount Paid,Payment Date\n1,Ed,2024-01-06,50,{}\n"
    await load(farm, "invoices", file.format(","))
    await load(farm, "payments", file.format("20,2024-02-01"))
    assert await exported(farm, "payments", "date", "amount") == [("2024-02-01", "20.00")]


async def test_a_column_of_line_totals_does_not_make_another_invoice(farm):
    await load(farm, "invoices", "Customer,Date,Qty,Price\nEd,2024-01-01,2,5\n")
    fuller = "Customer,Date,Qty,Price,Total\nEd,2024-01-01,2,5,10\n"
    assert counts(await load(farm, "invoices", fuller)) == {"unchanged": 1}


async def test_zeros_that_a_spreadsheet_dropped_do_not_double_a_record(farm):
    file = "Id,Customer,Date,Amount\n{},Ed,2024-01-01,5\n"
    for kind in ("invoices", "payments"):
        await load(farm, kind, file.format("0012"))
    assert "'0012'" in (await problems(farm, "invoices", file.format(12))).popitem()[1]
    assert counts(await load(farm, "payments", file.format(12))) == {"unchanged": 1}


async def test_an_item_code_outweighs_a_lines_description(farm):
    await load(farm, "products", "*ItemCode,ItemName\nE1,Large eggs\n")
    file = """
        *ContactName,*InvoiceDate,InventoryItemCode,*Description,*Quantity,*UnitAmount
        Ed,2024-01-01,E1,Eggs for week 1,1,5
        Ed,2024-01-08,H1,Hay,1,5
        Ed,2024-01-15,H1,Hay for the stable,1,5
    """
    await load(farm, "invoices", file)
    assert await exported(farm, "invoices", "product") == [("Large eggs",), ("Hay",), ("Hay",)]


async def test_quickbooks_lists_are_read_by_their_own_headers(farm):
    file = "Customer full name,Phone numbers,Full name,Bill address\nHotel,555,Jo Bell,1 Main St\n"
    await load(farm, "customers", file)
    found = await exported(farm, "customers", "name", "phone", "address")
    assert found == [("Hotel", "555", "1 Main St")]
    await load(farm, "products", "Product/Service Name,Sales Price / Rate\nHay,9.50\n")
    assert await exported(farm, "products", "name", "price") == [("Hay", "9.50")]


async def test_a_day_with_only_its_sum_formula_is_not_a_day_without_eggs(farm):
    await farm.owner.post("/flocks", name="A", placement_date="2024-01-01", initial_count=900)
    file = "Flock,Date,Large,Total\nA,2024-01-02,,0\nA,2024-01-03,0,0\n"
    assert counts(await load(farm, "daily-entries", file)) == {"created": 1, "left_out": 1}
    ungraded = "Flock,Date,Total\nA,2024-01-02,0\n"
    assert counts(await load(farm, "daily-entries", ungraded)) == {"created": 1}


async def test_ones_and_zeros_under_paid_are_not_taken_for_amounts_unasked(farm):
    file = "Customer,Date,Amount,Paid\nEd,2024-01-01,50,0\nEd,2024-01-02,50,1\n"
    assert "may mean yes and no" in (await problems(farm, "invoices", file))[3, "Paid"]
    await load(farm, "invoices", file, map="amount_paid=Paid")
    assert await owed(farm) == {"Ed": "99.00"}


@pytest.mark.parametrize(("first", "second"), [("007", "7"), ("7", "007")])
async def test_an_id_with_other_leading_zeros_makes_no_namesake(farm, first, second):
    await load(farm, "customers", f"Id,Name\n{first},Ed\n8,Flo\n")
    again = await load(farm, "customers", f"Id,Name\n{second},Ed\n08,Gus\n")
    assert counts(again) == {"unchanged": 1, "created": 1}
    both = await load(farm, "customers", f"Id,Name\n{first},Ed\n{second},Ed\n")
    assert counts(both) == {"unchanged": 1, "created": 1}


async def test_a_header_that_comes_again_in_another_form_is_no_customer(farm):
    await load(farm, "customers", "Name,Phone,Email\nEd,1,\nNAME,PHONE,EMAIL\nName,Phone\n")
    assert await exported(farm, "customers", "name") == [("Ed",)]


async def test_a_row_with_another_separator_is_not_skipped_as_a_footer(farm):
    file = "Customer,Date,Amount\nEd;2024-01-01 10:00;5\nEd,2024-01-02,5\n"
    assert {line for line, _ in await problems(farm, "invoices", file)} == {2}
