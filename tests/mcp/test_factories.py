"""The shapes that the factories make: save, update and transition."""

from dataclasses import dataclass

import pytest

from cluckwork.mcp.replies import reply_type
from tests.support.farm import refusal


def outcomes(saved):
    return [(item["name"], item["outcome"]) for item in saved["items"]]


@pytest.fixture
async def draft(farm):
    await farm.owner.write("save_customers", items=[{"name": "Ana"}])
    await farm.owner.write("save_products", items=[{"name": "Manure", "price": "2"}])
    lines = [{"product": "Manure", "quantity": 5}]
    return await farm.owner.write(
        "record_sale", customer="Ana", lines=lines, confirm=False, note="By the gate"
    )


async def test_a_batch_is_an_upsert_with_a_result_for_each_item(farm):
    await farm.owner.write("save_customers", items=[{"name": "María"}, {"name": "Ben"}])
    items = [{"name": "maria", "phone": 5550100}, {"name": "Ben"}, {"name": "Cy"}]
    saved = await farm.owner.write("save_customers", items=items)
    assert outcomes(saved) == [("María", "updated"), ("Ben", "unchanged"), ("Cy", "created")]
    assert (await farm.owner.get(f"/customers/{saved['items'][0]['id']}"))["phone"] == "5550100"

    namesake = await farm.owner.write("save_customers", items=[{"name": "Ben"}], match_on="none")
    assert outcomes(namesake) == [("Ben", "created")]
    refused = await refusal(farm.owner.write("save_customers", items=[{"name": "Ben"}]))
    assert (refused.code, len(refused.body["candidates"])) == ("ambiguous_name", 2)


async def test_a_batch_is_all_or_nothing(farm):
    items = [{"name": "Manure", "price": "2"}, {"name": "Large", "grade": "Large"}]
    refused = await refusal(farm.owner.write("save_products", items=items))
    assert refused.message.startswith("items.1: unit")
    assert (await farm.owner.tool("list_products"))["items"] == []


async def test_null_leaves_a_field_alone_and_clear_empties_it(farm):
    async def price_after(**item):
        saved = await farm.owner.write("save_products", items=[{"name": "Manure", **item}])
        return saved["items"][0]["record"]["price"]

    assert await price_after(price="2") == await price_after(price=None)
    assert (await refusal(price_after(price="3", clear=["price"]))).code == "invalid_input"
    assert await price_after(clear=["price"]) is None


async def test_an_update_changes_only_what_is_given(farm, draft):
    edit = {"id": draft["reference"], "version": 1, "due_date": farm.day(9)}
    edited = await farm.owner.write("update_sales_order", **edit, idempotency_key="k")
    assert (edited["due_date"], edited["lines"]) == (farm.day(9), draft["lines"])
    assert (await farm.owner.get(f"/sales/{draft['id']}"))["note"] == "By the gate"
    assert (await farm.owner.write("update_sales_order", **edit, idempotency_key="k"))["replayed"]
    assert (await refusal(farm.owner.write("update_sales_order", **edit))).code == "stale_version"

    cleared = await farm.owner.write(
        "update_sales_order", id=draft["id"], version=2, clear=["due_date"]
    )
    assert cleared["due_date"] == farm.day()


async def test_farm_settings_are_updated(farm):
    changed = await farm.owner.write("update_farm", version=1, max_discount_percent="12.5")
    assert (changed["max_discount_percent"], changed["name"]) == (12.5, "Test Farm")


async def test_each_move_has_its_own_policy_and_arguments(farm, draft):
    seller = await farm.client("sales")

    def move(client, to, **more):
        return client.write("transition_sales_order", id=draft["id"], to=to, **more)

    misplaced = await refusal(move(seller, "cancelled", payment={"method": "cash"}))
    assert misplaced.message == "payment: not used with `cancelled`. Leave it out."
    paid = await move(
        seller, "Confirmed", payment={"method": "cash"}, keep_payments_as_credit=False
    )
    assert paid["outstanding"]["amount"] == "0.00"
    await farm.owner.patch(
        "/farm", version=(await farm.owner.get("/farm"))["version"], own_corrections=False
    )
    assert (await refusal(move(seller, "voided", reason="Mistake"))).code == "forbidden"
    assert (await refusal(move(farm.owner, "voided"))).message == "reason: Field required."
    voided = await move(farm.owner, "voided", reason="Mistake", keep_payments_as_credit=True)
    assert (voided["status"], voided["deleted"]) == ("voided", False)


async def test_deleting_is_a_move_and_a_spare_reason_is_kept(farm, draft):
    gone = await farm.owner.write(
        "transition_sales_order", id=draft["id"], to="deleted", reason="Typed twice"
    )
    assert gone["deleted"]
    assert (await farm.owner.tool("list_sales_orders"))["items"] == []
    event = (await farm.owner.get("/audit", record_id=draft["id"]))["items"][0]
    assert (event["action"], event["after"]) == ("deleted", {"reason": "Typed twice"})


def test_unlisted_text_is_left_out_and_what_cannot_be_reviewed_is_refused():
    @dataclass
    class Noted:
        count: int
        note: str | None
        tags: list[str]

    assert list(reply_type(Noted).__dataclass_fields__) == ["count"]
    for unsafe in (dict[str, str], Noted | int):
        with pytest.raises(TypeError):
            reply_type(unsafe)


async def test_two_items_for_one_record_are_refused_rather_than_merged(farm):
    items = [{"name": "Ana", "phone": "1"}, {"name": "ana", "phone": "2"}]
    assert (await refusal(farm.owner.write("save_customers", items=items))).code == "repeated_item"
    assert (await farm.owner.tool("list_customers"))["items"] == []
