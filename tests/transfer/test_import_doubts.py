"""Rows that could be taken for money that they are not, or for records that they are not."""

import pytest

from tests.transfer.books import counts, load, owed, problems


@pytest.mark.parametrize("title", ["Total", "Invoice Total", "InvoiceAmount"])
async def test_a_total_repeated_on_every_line_is_not_added_up_unasked(farm, title):
    file = f"No,Customer,Date,Item,{title}\n1,Ed,2024-01-01,Eggs,100\n1,Ed,2024-01-01,Hay,100\n"
    assert "--map amount=" in (await problems(farm, "invoices", file))[2, title]
    await load(farm, "invoices", file, map=f"amount={title}")
    assert await owed(farm) == {"Ed": "200.00"}


@pytest.mark.parametrize(
    ("kind", "title", "cells"),
    [
        ("payments", "Status", ["Reversed", "Refunded", "Pending"]),
        ("invoices", "Status", ["Quote", "Written off"]),
        ("invoices", "Type", ["Credit Note", "Payment"]),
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
    assert note.startswith(f"Row 2 says {status.lower()}, but that record stands")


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
    assert list(await problems(farm, "payments", fuller.format(30, "C"))) == [(2, "Ref")]
    await load(farm, "payments", fuller.format(30, "C"), map="id=Ref")
    assert await owed(farm) == {"Di": "-80.00"}
