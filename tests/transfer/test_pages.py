from tests.support.browser import press, sign_in
from tests.support.farm import refusal
from tests.transfer.books import exported, load, owed, table

FILE = b"Who,Date,Amount,Crate fee\nEd,01/02/2024,100,5\n"


async def preview(page, expected):
    await page.get_by_role("button", name="Preview").click()
    await page.get_by_text(expected).first.wait_for()
    text = await page.locator("#outcome").inner_text()
    assert "--" not in text
    assert "repeat the call" not in text
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    return text


async def test_a_file_is_explained_with_controls_then_imported_and_undone(farm, page):
    await sign_in(page, farm.owner.email)
    await page.goto("/settings/import")
    await page.get_by_label("The file holds").select_option("invoices")
    upload = {"name": "debts.csv", "mimeType": "text/csv", "buffer": FILE}
    await page.locator("[type=file]").set_input_files(upload)
    await preview(page, "No column was recognised for customer")
    await page.get_by_role("combobox", name="Who").select_option("customer")
    await preview(page, "nothing in the file settles it")
    await page.get_by_role("combobox", name="Date order").select_option("dmy")
    await preview(page, "may change the figures")
    await page.get_by_role("combobox", name="Crate fee").select_option("shipping")
    await preview(page, "no total in the file settles it")
    await page.get_by_role("combobox", name="Amount").first.select_option("subtotal")
    assert "$105.00" in await preview(page, "The first new records")
    assert await owed(farm) == {}
    await page.get_by_role("button", name="Import", exact=True).click()
    await page.get_by_text("Imported.").wait_for()
    assert await exported(farm, "orders", "order_date", "total") == [("2024-02-01", "105.00")]

    await page.get_by_role("link", name="Earlier imports").click()
    await page.get_by_role("link", name="Undo").click()
    await press(page, "Undo the import")
    await page.get_by_text("The import has been undone.").wait_for()
    assert await owed(farm) == {}


async def test_the_preview_shows_each_change_to_a_record(farm, visit):
    await farm.owner.post("/customers", name="Ed", phone="111")
    owner = await visit(farm.owner)
    data = {"kind": "customers", "csrf_token": await owner.csrf_token()}
    files = {"file": ("a.csv", "Name,Phone\nEd,222\n")}
    reply = await owner.post("/settings/import", data=data, files=files)
    assert "<del><bdi>111</bdi></del> <ins><bdi>222</bdi></ins>" in reply.text
    assert await exported(farm, "customers", "phone") == [("111",)]


async def test_an_assistants_address_asks_for_a_sign_in_and_then_downloads(farm, visit):
    file = "Customer,Date,Amount,Paid on\nEd,2024-01-05,9,2024-02-01\n"
    await load(farm, "invoices", file)
    link = await farm.owner.get("/export-link", data_set="orders", date_to="2024-01-31")
    stranger = await (await visit()).get(link["url"], follow_redirects=False)
    assert "/sign-in" in stranger.headers["location"]
    reply = await (await visit(farm.owner)).get(link["url"])
    assert f"{farm.code}-orders-as-of-2024-01-31.csv" in reply.headers["content-disposition"]
    assert table(reply.content, "outstanding", "as_of") == [("9.00", "2024-01-31")]
    assert "all, customers" in (await refusal(farm.owner.get("/export-link", data_set="x"))).message
