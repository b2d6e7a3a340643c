import pytest

from cluckwork.transfer.imports import job
from tests.support.shop import Shop
from tests.transfer.books import counts, exported, load, open_on, owed, problems

LINES = """
    Invoice No,Customer,Date,Item,Qty,Unit,Unit Price
    001,Ana,2024-01-31,Large eggs,2,,8.00
    002,Ben,2024-02-01,Large eggs,1,dozens,
    001,,,Manure,3,bag,1.50
"""


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(job, "BATCH", 1)


async def test_invoices_are_history_and_bring_what_they_name(farm):
    shop = await Shop.open(farm)
    await shop.eggs(price="10.00", trays=1)
    await shop.customer("Ana", payment_terms_days=14, credit_limit="1")
    summary = await load(farm, "invoices", LINES)
    assert counts(summary) == {"created": 2}
    assert summary["also_created"] == {"customers": ["Ben"], "products": ["Manure"]}
    assert summary["totals"] == {"invoiced": {"amount": "24.50", "currency": "USD"}}
    assert await exported(farm, "orders", "external_reference", "due_date", "eggs", "total") == [
        ("001", "2024-02-14", "60", "20.50"),
        ("002", "2024-02-01", "12", "4.00"),
    ]
    assert await shop.in_stock() == 30
    (order,) = (await farm.owner.get("/sales", order="001"))["items"]
    history = await farm.owner.get(f"/sales/{order['id']}/history")
    assert [event["action"] for event in history["items"]] == ["created"]
    assert history["items"][0]["after"]["total"] == {"amount": "20.50", "currency": "USD"}
    await shop.move(order, "void", reason="A mistake")
    assert await shop.in_stock() == 30
    assert counts(await load(farm, "invoices", LINES)) == {"unchanged": 2}


@pytest.mark.parametrize(
    "file",
    [
        """
        *ContactName,*InvoiceNumber,Reference,*InvoiceDate,*DueDate,Total,*Description,*Quantity,*UnitAmount
        Ana,A1,PO 9,31/01/2024,14/02/2024,7.00,Eggs,2,3.00
        Ana,A1,PO 9,31/01/2024,14/02/2024,7.00,Delivery,1,1.00
        """,
        """
        *InvoiceNo,*Customer,*InvoiceDate,*DueDate,Item(Product/Service),ItemQuantity,ItemRate,*ItemAmount
        A1,Ana,01/31/2024,02/14/2024,Eggs,2,3,6
        A1,,,,Delivery,,,1
        """,
    ],
)
async def test_accounting_templates(farm, file):
    await load(farm, "invoices", file)
    rows = await exported(
        farm, "invoices", "number", "due_date", "product", "description", "amount"
    )
    assert [(number, due, name or text, amount) for number, due, name, text, amount in rows] == [
        ("A1", "2024-02-14", "Eggs", "6.00"),
        ("A1", "2024-02-14", "Delivery", "1.00"),
    ]


async def test_an_amount_that_does_not_divide_stays_exact(farm):
    await load(farm, "invoices", "Customer,Date,Item,Qty,Amount\nAna,2024-01-31,Eggs,3,10\n")
    lines = await exported(farm, "invoices", "quantity", "unit_price", "amount")
    assert lines == [("3", "3.333333", "10.00")]


async def test_opening_debts_with_no_numbers_match_on_content(farm):
    file = "Name,Date,Balance\nAna,2024-01-31,5\nAna,2024-01-31,5.00\n"
    assert counts(await load(farm, "invoices", file)) == {"created": 2}
    longer = file + "ANA,2024-01-31,5\n"
    assert counts(await load(farm, "invoices", longer)) == {"created": 1, "unchanged": 2}
    assert await owed(farm) == {"Ana": "15.00"}


async def test_a_paid_date_pays_the_invoice_once_even_when_added_later(farm):
    head = "No,Customer,Date,Amount,Paid Date,Amount Paid\n1,Ana,2024-01-01,10,2024-01-20,\n"
    await load(farm, "invoices", head + "2,Ana,2024-01-02,20,,5\n")
    assert await open_on(farm) == {"1": "0.00", "2": "15.00"}
    later = head + "2,Ana,2024-01-02,20,2024-02-20,\n"
    assert counts(await load(farm, "invoices", later)) == {"unchanged": 1, "updated": 1}
    assert await exported(farm, "payments", "invoice", "date", "amount") == [
        ("2", "2024-01-02", "5.00"),
        ("1", "2024-01-20", "10.00"),
        ("2", "2024-02-20", "15.00"),
    ]
    newest = (await farm.owner.get("/payments"))["items"][0]
    await farm.owner.post(f"/payments/{newest['id']}/void", reason="It bounced")
    assert counts(await load(farm, "invoices", later)) == {"unchanged": 2}
    assert await owed(farm) == {"Ana": "15.00"}


async def test_credit_that_was_waiting_goes_to_the_new_invoices(farm):
    shop = await Shop.open(farm)
    await shop.deposit(await shop.customer("Ana"), "4")
    await load(farm, "invoices", "No,Customer,Date,Amount\n1,Ana,2024-01-01,10\n")
    assert await open_on(farm) == {"1": "6.00"}


async def test_statuses_leave_out_what_never_happened_and_pay_what_was_paid(farm):
    summary = await load(
        farm,
        "invoices",
        """
        No,Customer,Date,Amount,Status
        1,Ana,2024-01-01,1,Awaiting Payment
        2,Ana,2024-01-01,2,Paid
        3,Ben,2024-01-01,4,VOIDED
        4,Ben,2024-01-01,8,Draft
        Total,,,15,
        """,
    )
    assert counts(summary) == {"created": 2, "left_out": 2}
    assert await owed(farm) == {"Ana": "1.00"}
    paid, totals = summary["notes"]
    assert "assumed" in paid
    assert totals == "Rows skipped as totals or a footer: 6."


async def test_a_number_with_other_details_is_refused_and_never_skipped(farm):
    head = "No,Customer,Date,Amount\n"
    await load(farm, "invoices", head + "".join(f"{n},Ana,2024-01-01,5\n" for n in "123"))
    changed = "1,Ana,2024-01-01,6\n2,Ben,2024-01-01,5\n3,Ana,2024-01-02,5\n"
    found = await problems(farm, "invoices", head + changed)
    assert list(found) == [(2, "No"), (3, "No"), (4, "No")]
    assert "Ana, 2024-01-01, 5.00 USD" in found[2, "No"]


async def test_a_repeated_number_is_refused_where_a_row_is_a_whole_invoice(farm):
    file = "No,Customer,Date,Amount\n" + "1,Ana,2024-01-01,5\n" * 2
    assert await problems(farm, "invoices", file) == {
        (3, "No"): "Row 2 has the same invoice number."
    }


async def test_every_bad_row_is_reported_and_nothing_is_kept(farm):
    found = await problems(
        farm,
        "invoices",
        """
        No,Customer,Date,Due,Item,Qty,Price,Amount,Paid on,Currency
        1,Ana,2024-01-01,,Eggs,1,1.50,,,usd
        2,,2024-01-01,,Eggs,1,1,,,
        3,Ana,2999-01-01,,Eggs,1,1,,,
        4,Ana,2024-01-02,2024-01-01,Eggs,1,1,,,
        5,Ana,2024-01-01,,Eggs,0.0001,1,,,
        6,Ana,2024-01-01,,Eggs,0,-1,,,
        7,Ana,2024-01-01,,Eggs,1,one,,,
        8,Ana,2024-01-01,,Eggs,2,1,3,,
        9,Ana,2024-01-01,,Eggs,2,,,,
        10,Ana,2024-01-01,,Eggs,1,1,,2999-01-01,
        11,Ana,2024-01-01,,Eggs,1,1,,,EUR
        12,Ana,2024-01-01,,Eggs,1,1,,,
        12,Ben,2024-01-01,,Eggs,1,1,,,
        13,Ana,2024-02-30,,Eggs,1,1,,,
        14,Ana,,,Eggs,1,1,,,
        15,Ana,2024-01-01,,Eggs,,1,,,
        """,
    )
    assert list(found) == [
        (3, "Customer"),
        (4, "Date"),
        (5, "Due"),
        (6, "Qty"),
        (7, "Qty"),
        (8, "Price"),
        (9, "Amount"),
        (10, "Price"),
        (11, "Paid on"),
        (12, "Currency"),
        (14, "Customer"),
        (15, "Date"),
        (16, "Date"),
        (17, "Qty"),
    ]
    for data_set in ("customers", "products", "orders"):
        assert await exported(farm, data_set) == []


async def test_a_late_bad_row_undoes_the_batches_before_it(farm):
    file = "No,Customer,Date,Amount\n1,Ana,2024-01-01,5\n2,Ana,2999-01-01,5\n"
    assert list(await problems(farm, "invoices", file)) == [(3, "Date")]
    assert await exported(farm, "orders") == []


async def test_a_balance_is_the_debt_unless_the_full_amount_is_there(farm):
    await load(farm, "invoices", "Customer,Date,Amount Paid,Balance\nAna,2024-01-31,3,7\n")
    await load(farm, "invoices", "Customer,Date,Total,Balance\nBen,2024-01-31,10,7\n")
    assert await owed(farm) == {"Ana": "7.00", "Ben": "7.00"}
    assert await exported(farm, "orders", "total") == [("7.00",), ("10.00",)]


async def test_rows_may_give_an_id_a_name_or_both(farm):
    summary = await load(
        farm,
        "invoices",
        """
        Customer ID,Customer,Date,SKU,Item,Amount
        C1,,2024-01-31,E,,1
        ,Ana,2024-01-31,,Eggs,2
        C1,Ana,2024-01-31,E,Eggs,4
        C2,,2024-01-31,,,8
        """,
    )
    assert summary["also_created"] == {"customers": ["Ana", "C2"], "products": ["Eggs"]}
    await load(farm, "customers", "ID,Name\nC2,Ben\n")
    assert await owed(farm) == {"Ana": "7.00", "Ben": "8.00"}


async def test_a_cent_that_no_rounding_explains_stops_the_import(farm):
    file = "Customer,Date,Quantity,Unit price,Amount\nAna,2024-01-31,1,9.80,9.81\n"
    said = (await problems(farm, "invoices", file))[2, "Amount"]
    assert "9.81" in said
    assert "9.80" in said
    assert await owed(farm) == {}


async def test_binary_noise_is_dropped_but_no_amount_is_rounded(farm):
    file = "Customer,Date,Amount\nAna,2024-01-31,{}\n"
    await load(farm, "invoices", file.format("9.800000000000001"))
    assert await owed(farm) == {"Ana": "9.80"}
    assert (
        "never rounded" in (await problems(farm, "invoices", file.format("9.8000001")))[2, "Amount"]
    )
