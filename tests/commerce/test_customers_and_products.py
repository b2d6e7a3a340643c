from tests.support.farm import refusal
from tests.support.shop import amount, column, every_item, trays


async def test_a_new_farm_has_the_usual_grades_and_units(farm):
    overview = await farm.owner.get("/farm")
    grades = [grade["name"] for grade in overview["grades"]]
    units = {unit["name"]: unit["eggs"] for unit in overview["units"]}
    assert grades == ["Small", "Medium", "Large", "Jumbo", "Seconds"]
    assert units == {"egg": 1, "dozen": 12, "tray": 30, "case": 360}
    assert overview["payment_terms_days"] == 0


async def test_namesakes_are_allowed_and_page_once_each(shop):
    ids = [await shop.customer("Maria") for _ in range(5)]
    await shop.customer("Ben")
    found = await every_item(shop.client.get, "/customers", search="MARÍ", limit=2)
    assert [customer["id"] for customer in found] == ids


async def test_a_search_takes_wildcards_as_text(shop):
    await shop.customer("100% Eggs")
    await shop.customer("100 Eggs")
    assert column(await shop.client.get("/customers", search="0%"), "name") == ["100% Eggs"]
    assert column(await shop.client.get("/customers", search="_"), "name") == []


async def test_only_the_money_tier_reads_a_credit_limit(shop):
    path = f"/customers/{await shop.customer(credit_limit='250')}"
    sales, worker = await shop.farm.client("sales"), await shop.farm.client("worker")
    assert amount(await sales.get(path), "credit_limit") == "250.00"
    assert (await worker.get(path))["credit_limit"] is None

    assert (await worker.patch(path, phone="555", version=1))["credit_limit"] is None
    assert amount(await sales.get(path), "credit_limit") == "250.00"


async def test_only_an_admin_sets_a_limit_or_terms(shop):
    path = f"/customers/{await shop.customer(credit_limit='250', payment_terms_days=7)}"
    sales, manager = await shop.farm.client("sales"), await shop.farm.client("manager")
    for change in ({"credit_limit": "250"}, {"payment_terms_days": 30}):
        assert (await refusal(sales.post("/customers", name="Ben", **change))).status == 403
        assert (await refusal(sales.patch(path, version=1, **change))).status == 403
    for cleared in ("credit_limit", "payment_terms_days"):
        assert (await refusal(sales.patch(path, version=1, **{cleared: None}))).status == 403

    changed = await manager.patch(path, version=1, credit_limit=None, payment_terms_days=30)
    assert (changed["credit_limit"], changed["payment_terms_days"]) == (None, 30)


async def test_a_used_record_is_archived_and_never_deleted(shop, maria):
    product = await shop.eggs()
    payer = await shop.customer("Ben")
    await shop.draft(maria, lines=trays(1))
    await shop.void_payment(await shop.deposit(payer, "5"))
    for path in (f"/customers/{maria}", f"/customers/{payer}", f"/products/{product['id']}"):
        assert (await refusal(shop.client.delete(path))).code == "in_use"

    unused = f"/customers/{await shop.customer('Typo')}"
    await shop.client.delete(unused)
    assert (await refusal(shop.client.get(unused))).status == 404


async def test_an_archived_customer_buys_nothing_but_still_owes_and_pays(shop, maria):
    await shop.sell(maria, "40")
    await shop.client.post(f"/customers/{maria}/archive")
    assert (await refusal(shop.sell(maria, "1"))).code == "archived"
    assert column(await shop.client.get("/customers/balances"), "customer_id") == [maria]
    assert amount(await shop.pay(maria, "40"), "customer_outstanding") == "0.00"


async def test_an_archived_product_is_not_sold(shop, maria):
    await shop.client.post(f"/products/{(await shop.eggs())['id']}/archive")
    assert (await refusal(shop.sell(maria, lines=trays(1)))).code == "archived"


async def test_a_product_has_a_unique_name_and_with_a_grade_a_unit(shop):
    post = shop.client.post
    assert (await refusal(post("/products", name="GOODS"))).code == "name_taken"
    assert (await refusal(post("/products", name="L", grade_id="Large"))).code == "unit_required"
    path = f"/products/{(await shop.eggs())['id']}"
    assert (await refusal(shop.client.patch(path, unit=None, version=1))).code == "unit_required"


async def test_a_product_with_no_grade_draws_no_stock(shop, maria):
    await shop.eggs(trays=1)
    await shop.client.post("/products", name="Loose eggs", unit="tray", price="9")
    sale = await shop.sell(maria, lines=trays(500, "Loose eggs"))
    assert (sale["lines"][0]["eggs"], await shop.in_stock()) == (15000, 30)
