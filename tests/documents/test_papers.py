"""What each document says, read back from its PDF."""

import re
from datetime import date
from html import unescape

import pytest

from cluckwork.core import formats
from tests.support.farm import refusal
from tests.support.pdfs import pages_of, png, text_of
from tests.support.shop import trays


def written(desk, days=0):
    return formats.day(date.fromisoformat(desk.farm.day(days)), "en_US")


def missing(text, *wanted):
    return [each for each in wanted if each not in text]


async def taxed_sale(desk):
    await desk.client.write("save_tax_rates", items=[{"name": "VAT", "percent": "20"}])
    manure = {"name": "Manure", "price": "33.33", "tax_rate": "VAT"}
    await desk.client.write("save_products", items=[manure])
    await desk.eggs()
    return await desk.sell(desk.hotel, lines=trays(3) + trays("1.5", "Manure"))


async def test_an_invoice_explains_what_is_left(desk):
    await desk.set_farm(tax_number="GB 123")
    order = await taxed_sale(desk)
    await desk.pay_order(order, "20", "bank_transfer")
    await desk.void_payment(await desk.pay_order(order, "7.77"))
    bounced = await desk.pay_order(order, "8.88", "check")
    await desk.client.post(f"/payments/{bounced['id']}/return")
    await desk.credit(desk.hotel, "9", order_id=order["id"])
    text, today = await desk.printed(f"/sales/{order['id']}/invoice"), written(desk)
    assert not missing(
        text,
        *("Hill Farm", "1 Hill Lane", "Tax number: GB 123", "9 Quay Street", "Account 445566"),
        *("Large eggs 3 tray $10.00 $30.00", "Manure 1.5 $33.33 20% $50.00"),
        "Before tax $80.00 Tax at 20% on $50.00 $10.00 Total $90.00",
        f"Payment (bank transfer), {today} -$20.00 Credit note CN-00001, {today} -$9.00",
        "Left to pay $61.00",
    )
    assert "7.77" not in text and "8.88" not in text


async def test_a_farm_without_tax_shows_no_trace_of_it_nor_any_note(desk):
    order = await desk.sell(desk.hotel, "50", note="Slow payer")
    note = await desk.credit(desk.hotel, "5", reason="Slow payer")
    for path in (
        f"/sales/{order['id']}/invoice",
        f"/payments/{note['id']}/credit-note",
        f"/customers/{desk.hotel}/statement",
    ):
        assert not re.search("tax|slow", await desk.printed(path), re.IGNORECASE), path


async def test_a_credit_note_lists_its_goods_and_takes_tax_back(desk):
    order = await taxed_sale(desk)
    lines = trays(2) + trays("1.5", "Manure")
    note = await desk.credit(desk.hotel, lines=lines, order_id=order["id"])
    assert not missing(
        await desk.printed(f"/payments/{note['id']}/credit-note"),
        *("Large eggs INV-00001 2 tray $20.00", "Manure INV-00001 1.5 $60.00"),
        "Before tax $70.00 Tax at 20% on $50.00 $10.00 Total $80.00",
    )


async def test_a_receipt_accounts_for_all_of_the_money(desk):
    await desk.sell(desk.hotel, "30")
    payment = await desk.deposit(desk.hotel, "100", reference="TX 81")
    refund = await desk.refund(desk.hotel, "25")
    text = await desk.printed(f"/payments/{payment['id']}/receipt")
    assert not missing(text, "TX 81", "$30.00 $30.00 Refunded $25.00 Kept as your credit $45.00")
    assert "We refunded $25.00" in await desk.printed(f"/payments/{refund['id']}/receipt")


async def test_a_statement_and_a_reminder_say_how_late_each_invoice_is(desk):
    await desk.late_sale(desk.hotel, "70", 120)
    await desk.late_sale(desk.hotel, "40", 10)
    await desk.sell(desk.hotel, "5", due_date=desk.farm.day(9))
    await desk.pay(desk.hotel, "20")
    late = f"INV-00001 {written(desk, -120)} {written(desk, -120)} 120 $70.00 $50.00"
    statement = await desk.printed(f"/customers/{desk.hotel}/statement")
    assert not missing(statement, "Opening balance $70.00", "Closing balance $95.00", late)
    reminder = await desk.printed(f"/customers/{desk.hotel}/reminder")
    assert not missing(reminder, "$90.00 overdue, by up to 120 days", "not yet due $95.00", late)
    before = await desk.printed(f"/customers/{desk.hotel}/reminder", date_to=desk.farm.day(-11))
    assert "$70.00 overdue, by up to 109 days" in before


async def test_a_statement_is_not_cut_at_a_page_of_entries(desk):
    items = [{"customer_id": desk.hotel, "amount": str(n)} for n in range(1, 121)]
    for half in (items[:60], items[60:]):
        await desk.client.post("/opening-balances", items=half)
    assert "$120.00 $7,260.00" in await desk.printed(f"/customers/{desk.hotel}/statement")


@pytest.mark.parametrize("confirm", [True, False])
async def test_a_delivery_note_has_the_earliest_date_and_no_money(desk, confirm):
    await desk.client.post("/products", name="Large eggs", grade_id="Large", unit="tray", price="9")
    for laid, best in ((-5, 12), (-1, 20)):
        days = {"laid_on": desk.farm.day(laid), "best_before": desk.farm.day(best)}
        await desk.client.post("/stock/lots", grade_id="Large", quantity=2, unit="tray", **days)
    order = await desk.sell(desk.hotel, lines=trays(3), confirm=confirm)
    desk.client = await desk.farm.client("worker")
    text = await desk.printed(f"/sales/{order['id']}/delivery-note")
    assert f"Large eggs 3 tray 90 {written(desk, 12)}" in text
    assert "$" not in text and "445566" not in text


async def test_the_inspector_gets_medicines_deaths_and_suppliers(desk):
    owner, today = desk.client, written(desk)
    placed = {"placement_date": desk.farm.day(-200), "initial_count": 500}
    flock = (await owner.post("/flocks", name="House 1", **placed))["id"]
    await owner.write("record_daily_entry", flock=flock, total_eggs=400, deaths=3, submit=True)
    await owner.post("/treatments", flock_id=flock, product="Tylan", batch="B7", waiting_days=3)
    mistake = await owner.post("/treatments", flock_id=flock, product="Mistaken", waiting_days=1)
    await owner.post(f"/treatments/{mistake['id']}/void", reason="Wrong house")
    await owner.post(
        "/stock/lots", grade_id="Large", quantity=60, source="purchase", supplier="Dale"
    )
    text = await desk.printed("/reports/inspection")
    assert not missing(
        text,
        f"House 1 Tylan Medicine B7 {today} {today} {written(desk, 3)}",
        f"{today} 1 500 3 0",
        f"{today} Dale Large {today} 60",
    )
    assert text.count("Tylan") == 1 and "Mistaken" not in text
    earlier = await desk.printed("/reports/inspection", date_to=desk.farm.day(-1))
    assert earlier.count("None is recorded") == 3


async def test_two_hundred_lines_run_over_pages_that_repeat_the_heading(desk):
    lines = [trays(n, "Goods", unit_price=str(n))[0] for n in range(1, 201)]
    order = await desk.sell(desk.hotel, lines=lines)
    content = await desk.pdf(f"/sales/{order['id']}/invoice")
    assert all("Quantity" in page.extract_text() for page in pages_of(content)[:-1])
    assert text_of(content).count("Goods") == 200
    assert "Total $2,686,700.00" in text_of(content)


@pytest.mark.parametrize(
    ("currency", "locale", "shown"),
    [
        ("JPY", "ja_JP", "￥1,234"),
        ("KWD", "en_US", "KWD 1,234.000"),
        ("EUR", "de_DE", "1.234,00 €"),
    ],
)
async def test_figures_follow_the_farms_locale(open_desk, currency, locale, shown):
    desk = await open_desk(currency, locale=locale)
    order = await desk.sell(desk.hotel, "1234")
    assert f"Total {shown}" in await desk.printed(f"/sales/{order['id']}/invoice")


async def test_words_and_dates_follow_the_customers_language(desk):
    order = await desk.sell(await desk.customer("Lupe", language="es"), "1234.50")
    day = formats.day(desk.farm.ctx.farm.today(), "es")
    text = await desk.printed(f"/sales/{order['id']}/invoice")
    assert not missing(text, day, "$1,234.50", "Factura", "Saldo pendiente")


async def test_the_pages_show_the_figures_of_the_pdf(desk, visit):
    order = await taxed_sale(desk)
    await desk.pay_order(order, "20")
    owner = await visit(desk.client)

    def figures(text):
        return set(re.findall(r"\$[\d,]+\.\d\d", unescape(text)))

    for api, page, own in (
        (
            f"/sales/{order['id']}/invoice",
            f"/orders/{order['id']}/invoice",
            f"/orders/{order['id']}",
        ),
        (f"/customers/{desk.hotel}/statement",) * 3,
    ):
        printed = figures(await desk.printed(api))
        assert figures((await owner.get(f"{page}/share")).text) == printed
        assert figures(text_of((await owner.get(f"{page}.pdf")).content)) == printed
        assert figures((await owner.get(own)).text) >= printed


async def test_only_a_confirmed_sale_has_an_invoice_and_a_voided_one_says_so(desk):
    draft, sold = await desk.draft(desk.hotel, "5"), await desk.sell(desk.hotel, "5")
    refused = await refusal(desk.client.get(f"/sales/{draft['id']}/invoice.pdf"))
    assert refused.code == "not_confirmed"
    await desk.move(sold, "void", reason="A mistake")
    text = await desk.printed(f"/sales/{sold['id']}/invoice")
    assert "Void" in text and "445566" not in text
    assert (await refusal(desk.share("invoice", sold["id"]))).code == "document_withdrawn"


async def test_a_logo_is_redrawn_printed_and_removed(desk, visit):
    path = f"/sales/{(await desk.sell(desk.hotel, '5'))['id']}/invoice"
    for broken in (b"<svg xmlns='http://www.w3.org/2000/svg'/>", png(50, 50)[:50], b""):
        response = await desk.client.request("POST", "/farm/logo", content=broken)
        assert response.json()["code"] == "not_a_picture"
    owner = await visit(desk.client)
    file = {"file": ("logo.png", png(1500, 300, comment=b"Taken at home"))}
    form = {"csrf_token": await owner.csrf_token()}
    assert (await owner.post("/settings/documents", data=form, files=file)).status_code < 400
    assert b"Taken at home" not in (await owner.get("/logo.png")).content
    assert re.search(rb"/Subtype ?/Image", await desk.pdf(path))
    await desk.client.delete("/farm/logo")
    assert not re.search(rb"/Subtype ?/Image", await desk.pdf(path))
