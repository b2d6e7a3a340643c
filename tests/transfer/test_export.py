import io
from dataclasses import replace
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from cluckwork.core.errors import Forbidden
from cluckwork.transfer.exports import DATA_SETS, ExportOptions, data_sets, definition, export_file
from tests.support.farm import refusal
from tests.support.shop import Shop, trays
from tests.transfer.books import counts, download, exported, load, table

KINDS = ("customers", "products", "invoices", "payments", "daily-entries")
FORMULA = '=HYPERLINK("x")'


async def busy_farm(farm):
    """Namesakes, credit notes, refunds, drafts, and one of everything voided."""
    shop, post, day = await Shop.open(farm), farm.owner.post, farm.day
    await post("/grades", name="Cracked")
    await post("/units", name="flat", eggs=20)
    await post("/products", name="Cheap eggs", grade_id="Cracked", unit="flat", price="2")
    await shop.eggs()
    ana = await shop.customer("Ana", phone="+254 7", note=f"{FORMULA}\n-1", credit_limit="900")
    other, gone = await shop.customer("Ana", phone="007"), await shop.customer(FORMULA)

    first = await shop.sell(ana, lines=trays(3) + trays(2, unit="dozen"), order_date=day(-50))
    await shop.pay_order(first, "8", payment_date=day(-40), reference="0042")
    await shop.credit(ana, "5", order_id=first["id"], reason="Broken")
    await shop.void_payment(await shop.pay(ana, "1"))
    await shop.draft(ana, "99", order_date=day(5))
    await shop.move(await shop.draft(ana, "98"), "cancel")

    undone = await shop.sell(other, "1500", order_date=day(-30))
    await shop.pay_order(undone, "1500", payment_date=day(-29))
    await shop.move(undone, "void", reason="Twice", keep_payments_as_credit=True)
    await shop.refund(other, "1000", payment_date=day(-20))
    await shop.void_payment(await shop.refund(other, "3"))
    await shop.sell(other, "700")

    for _ in range(2):
        await shop.deposit(gone, "6")
    await post(f"/customers/{gone}/archive")
    await load(farm, "invoices", f"No,Customer ID,Date,Amount\n0017,{ana},{day(-9)},12\n")

    await post("/tax-rates", name="VAT", percent="10")
    await post("/products", name="Manure", unit="tonne", price="21", tax_rate_id="VAT")
    muck = [{"product_id": "Manure", "quantity": "2.5"}]
    await post("/sales", lines=muck, confirm=True, payment={"method": "cash"})
    await load(
        farm, "opening-balances", f"Customer,Date,Amount\nOld,{day(-60)},9\nKind,{day(-60)},-4\n"
    )
    await load(
        farm,
        "invoices",
        f"No,Customer,Date,Qty,Price,Discount %,Tax,Status\n18,Old,{day(-8)},3,10,10,2,Paid\n",
    )

    await post("/flocks", name="1", placement_date=day(-9), initial_count=50)
    laid = [{"grade_id": "Cracked", "quantity": 2, "unit": "flat"}]
    for ago in (1, 2):
        entry = await post(
            "/daily-entries", flock_id="1", date=day(-ago), grades=laid, cracked=3, submit=True
        )
    await post(f"/daily-entries/{entry['id']}/void", reason="A mistake")


async def what_counts(farm):
    dropped = ("draft", "cancelled", "voided")
    books = {name: await exported(farm, name) for name in (*KINDS, "balances")}
    for entry in books["daily-entries"]:
        del entry["id"]
    for entry in books["payments"]:
        del entry["number"]  # A farm's series numbers only its own credit notes.
    aging = [await farm.owner.get("/reports/aging", as_of=farm.day(-n)) for n in (0, 25, 45)]
    return aging, {
        name: [row for row in rows if row.get("status") not in dropped]
        for name, rows in books.items()
    }


@pytest.mark.parametrize(("format", "currency"), [("csv", "KWD"), ("csv", "JPY"), ("xlsx", "USD")])
async def test_an_export_imports_into_a_new_farm_with_the_same_books(new_farm, format, currency):
    old, new = await new_farm(currency), await new_farm(currency)
    await busy_farm(old)
    whole = await download(old, "all", format=format)
    for kind in KINDS:
        file = whole if format == "xlsx" else ZipFile(io.BytesIO(whole)).read(f"{kind}.csv")
        assert "created" in counts(await load(new, kind, file))
        for farm in (old, new):
            assert counts(await load(farm, kind, file)).keys() <= {"unchanged", "left_out"}
    (aging, books), (old_aging, old_books) = await what_counts(new), await what_counts(old)
    assert aging == old_aging
    for name, rows in books.items():
        assert rows == old_books[name], name
    balances = await exported(new, "balances", "customer", "outstanding")
    assert [(name, float(owed)) for name, owed in balances if float(owed)] == [
        ("Ana", 200),
        ("Ana", 37),
        ("Old", 9),
        ("Kind", -4),
        (f"'{FORMULA}", -12),
    ]


async def test_an_export_is_refused_by_a_farm_in_another_currency(farm, new_farm):
    await load(farm, "invoices", "Customer,Date,Amount\nAna,2024-01-31,5\n")
    file = await download(farm, "invoices")
    assert (
        "in EUR, not USD" in (await refusal(load(await new_farm("EUR"), "invoices", file))).message
    )


async def test_a_workbook_holds_numbers_as_numbers_and_formulas_as_text(farm):
    await farm.owner.post("/customers", name=FORMULA, credit_limit="12.50")
    content = await download(farm, "all", format="xlsx")
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    assert book.sheet_names == list(DATA_SETS)
    customer = dict(
        zip(*book.get_sheet_by_name("customers", load_merged_cells=False).to_python(), strict=True)
    )
    assert (customer["name"], customer["credit_limit"]) == (FORMULA, 12.5)
    assert b"<f>" not in ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")


async def test_the_whole_farm_is_one_snapshot(farm, monkeypatch):
    shop = await Shop.open(farm)
    ana = await shop.customer("Ana")
    write = data_sets._write

    async def write_then_sell(*arguments):
        count = await write(*arguments)
        await shop.sell(ana, "1")
        return count

    monkeypatch.setattr(data_sets, "_write", write_then_sell)
    files = ZipFile(io.BytesIO(await download(farm, "all")))
    assert table(files.read("orders.csv")) == []
    assert table(files.read("balances.csv"), "outstanding") == [("0.00",)]


async def test_dates_include_both_ends_across_batches(farm, monkeypatch):
    monkeypatch.setattr(definition, "BATCH", 2)
    rows = "".join(f"Ana,2024-01-0{n},{n}\n" for n in range(1, 6))
    await load(farm, "invoices", f"Customer,Date,Amount\n{rows}")
    dates = {"date_from": "2024-01-02", "date_to": "2024-01-04"}
    assert await exported(farm, "orders", "total", **dates) == [("2.00",), ("3.00",), ("4.00",)]
    (event,) = (await farm.owner.get("/audit", kind="export"))["items"]
    assert event["after"] == {"data_set": "orders", "rows": 3, "format": "csv", **dates}
    whole = ZipFile(io.BytesIO(await download(farm, "all", **dates)))
    assert len(table(whole.read("invoices.csv"))) == 3
    assert "no dates" in (await refusal(farm.owner.get("/exports/units", **dates))).message


async def test_the_data_sets_are_listed_and_an_unknown_one_names_them(farm):
    listed = [each["name"] for each in (await farm.owner.get("/exports"))["items"]]
    assert sorted(listed) == sorted([*DATA_SETS, "accountant", "journal"])
    assert "all, customers" in (await refusal(farm.owner.get("/exports/secrets"))).message


async def test_only_an_admin_exports(farm):
    seller = await farm.client("sales")
    assert (await refusal(seller.get("/exports/customers"))).status == 403
    with pytest.raises(Forbidden):
        ctx = replace(farm.ctx, caller=replace(farm.ctx.caller, role="sales"))
        await export_file(ctx, "customers", ExportOptions())
