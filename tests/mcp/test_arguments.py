"""Untidy arguments give the same result as clean ones, and wrong ones never pass unnoticed."""

import json

import pytest

from cluckwork.mcp import calls
from tests.production.steps import place
from tests.support.farm import refusal
from tests.support.shop import every_item


@pytest.fixture
async def owner(farm):
    await farm.owner.write("save_customers", items=[{"name": "Ana"}, {"name": "Ben"}])
    await farm.owner.write("save_products", items=[{"name": "Manure", "price": "2"}])
    return farm.owner


def sale(customer, quantity=1, lines=1):
    return {"customer": customer, "lines": [{"product": "manure", "quantity": quantity}] * lines}


@pytest.mark.parametrize(
    "untidy",
    [
        {"limit": "50", "unpaid": "false"},
        {"customer": "", "cursor": "", "status": "", "date_from": " "},
        {"customer": None, "cursor": None, "limit": None, "unpaid": None},
        {"customer": "null", "cursor": "null", "date_to": "null"},
        {"status": "CONFIRMED"},
    ],
)
async def test_untidy_filters_give_the_clean_result(owner, untidy):
    await owner.write("record_sale", **sale("Ana"), payment={"method": "cash"})
    clean = await owner.tool("list_sales_orders")
    assert len(clean["items"]) == 1
    assert await owner.tool("list_sales_orders", **untidy) == clean


async def test_arguments_may_be_absent(owner):
    response = await owner.rpc("tools/call", {"name": "cluckwork_list_customers"})
    assert len(response.json()["result"]["structuredContent"]["items"]) == 2


async def test_lines_may_be_json_text(owner):
    lines = json.dumps([{"product": "Manure", "quantity": "3", "unit": "", "unit_price": 2.5}])
    order = await owner.write("record_sale", customer="Ana", lines=lines, payment="null")
    assert order["total"] == {"amount": "7.50", "currency": "USD"}


@pytest.mark.parametrize("blank", ["", None, "null"])
async def test_a_blank_required_value_is_an_error(owner, blank):
    refused = await refusal(owner.tool("read_statement", customer=blank))
    assert refused.message == "customer: Field required."
    refused = await refusal(owner.tool("record_sale", **sale("Ana"), idempotency_key=blank))
    assert refused.message == "idempotency_key: Field required."


async def test_a_misspelt_name_is_refused_with_the_valid_ones(owner):
    refused = await refusal(owner.tool("list_sales_orders", custmer="Ana"))
    assert "'custmer'" in refused.message
    assert "customer, status, unpaid" in refused.message
    nested = await refusal(owner.write("record_sale", customer="Ana", lines=[{"qty": 1}]))
    assert nested.message.startswith("lines.0: unknown name 'qty'")


async def test_a_cursor_belongs_to_its_filter(owner):
    cursor = (await owner.tool("list_customers", limit=1))["next_cursor"]
    assert (await owner.tool("list_customers", cursor=cursor))["items"][0]["name"] == "Ben"
    refused = await refusal(owner.tool("list_customers", cursor=cursor, search="b"))
    assert refused.code == "invalid_cursor"


@pytest.mark.parametrize(("limit", "most"), [(None, 12_000), (100, 40_000)])
async def test_a_page_of_long_orders_is_cut_short_and_continues(owner, limit, most):
    made = [await owner.write("record_sale", **sale("Ana", n, lines=15)) for n in range(1, 15)]
    pages = [await owner.tool("list_sales_orders", limit=limit)]
    while not pages[-1]["complete"]:
        pages.append(
            await owner.tool("list_sales_orders", limit=limit, cursor=pages[-1]["next_cursor"])
        )
    sizes = [len(json.dumps(page, separators=(",", ":"))) for page in pages]
    assert len(pages) > 1 and most / 2 < max(sizes) <= most
    seen = [order["id"] for page in pages for order in page["items"]]
    assert seen == [order["id"] for order in reversed(made)]


async def test_a_page_with_cursors_of_its_own_is_cut_short_too(farm, monkeypatch):
    monkeypatch.setattr(calls, "DEFAULT_PAGE_BYTES", 3000)
    await place(farm)
    days = {"group_by": "day", "date_from": farm.day(-29)}
    first = await farm.owner.tool("read_production", **days)
    assert len(first["items"]) > 1 and len(json.dumps(first, separators=(",", ":"))) <= 3000
    items = await every_item(farm.owner.tool, "read_production", **days)
    assert [each["date_from"] for each in items] == [farm.day(ago) for ago in range(-29, 1)]


async def test_a_resent_call_is_one_write_and_a_dry_run_none(owner):
    preview = await owner.write("record_sale", **sale("Ana"), idempotency_key="k", dry_run=True)
    first = await owner.write("record_sale", **sale("Ana"), idempotency_key="k")
    again = await owner.write("record_sale", **sale("Ana"), idempotency_key="k")
    assert (preview["dry_run"], first["replayed"], first["dry_run"]) == (True, False, False)
    assert again == first | {"replayed": True}
    assert len((await owner.tool("list_sales_orders"))["items"]) == 1


async def test_a_payment_with_no_method_is_not_counted_as_cash(owner):
    await owner.write("record_sale", **sale("Ana", 300))
    assert (await owner.write("record_payment", customer="Ana", amount=500))["method"] == "other"
    assert (await owner.write("record_credit", customer="Ana", amount=5))["kind"] == "credit_note"
    cash = await owner.tool("list_payments", method="cash")
    assert cash["totals"]["net"]["amount"] == "0.00"


async def test_a_unit_may_be_plural_unless_another_has_that_name(owner):
    async def eggs_in(unit):
        return (await owner.write("add_egg_lot", grade="Large", quantity=1, unit=unit))["eggs"]

    await owner.write("save_units", items=[{"name": "box", "eggs": 6}])
    assert [await eggs_in(unit) for unit in ("Trays", "cases", "boxes", "eggs")] == [30, 360, 6, 1]
    guess = await refusal(owner.write("transition_unit", id="boxes", to="deleted"))
    assert guess.code == "unknown_name"
    await owner.write("save_units", items=[{"name": "trays", "eggs": 60}])
    assert await eggs_in("trays") == 60
