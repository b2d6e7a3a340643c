import asyncio

import pytest

from tests.production.steps import lay, live_birds, lots, sell, stock
from tests.web.reading import Html, filled, send, text_of


def one_line(shop, **more):
    return {"customer": "Ana", "product": shop.large["id"], "quantity": "4"} | more


async def listed(farm, path):
    return (await farm.owner.get(path))["items"]


async def test_sending_a_form_twice_writes_once(shop, owner):
    (lot,) = await lots(shop)
    forms = {
        "/customers/new": {"name": "Bo"},
        "/orders/new": one_line(shop, action="confirm"),
        "/payments/new": {"customer": "Ana", "amount": "0.10"},
        f"/customers/{shop.ana['id']}/credit-note": {"amount": "0.10"},
        "/entries/new": {"cracked": "3", "mode": "add"},
        "/stock/new": {"grade": "Large", "quantity": "5"},
        f"/stock/{lot['id']}/adjust": {"quantity": "1", "reason": "Dropped"},
        f"/flocks/{shop.flock['id']}/birds": {"birds": "1", "reason": "Lame"},
        f"/flocks/{shop.flock['id']}/withdrawal": {"date_to": shop.day(3)},
        f"/customers/{shop.ana['id']}/edit": {"phone": "555"},
        f"/settings/products/{shop.small['id']}/delete": {},
    }
    for path, typed in forms.items():
        events, data = len(await listed(shop, "/audit")), await filled(owner, path, **typed)
        replies = await asyncio.gather(owner.post(path, data=data), owner.post(path, data=data))
        replies.append(await owner.post(path, data=data))
        assert [reply.status_code for reply in replies] == [303] * 3, path
        assert len({reply.headers["location"] for reply in replies}) == 1, path
        trail = await listed(shop, "/audit")
        kinds = [event["kind"] for event in trail[: len(trail) - events]]
        assert kinds and len(set(kinds)) == len(kinds), path


async def test_a_refusal_is_shown_beside_what_was_typed(shop, owner):
    typed = one_line(shop, product=["", *[shop.large["id"]] * 2], quantity=["", "4", "four"])
    reply = await send(owner, "/orders/new", **typed, unit=[""] * 3, unit_price=[""] * 3, note="Hi")
    page = Html(reply)
    assert reply.status_code == 422
    assert "Line 2, quantity: must be a" in page.text
    assert (page.fields["quantity"], page.fields["note"]) == (["4", "four"], ["Hi"])
    assert reply.text.count('aria-invalid="true"') == 1
    assert 'aria-invalid="true" value="four"' in reply.text


async def test_namesakes_are_offered_and_the_chosen_one_is_used(shop, owner):
    other = await shop.owner.post("/customers", name="ANA")
    asked = await send(owner, "/orders/new", **one_line(shop))
    assert "Which customer do you mean?" in asked.text
    assert await listed(shop, "/sales") == []
    await owner.post("/orders/new", data=Html(asked).fields | {"customer_id": other["id"]})
    assert [order["customer_id"] for order in await listed(shop, "/sales")] == [other["id"]]


async def test_typing_another_name_replaces_the_chosen_customer(shop, owner):
    await shop.owner.post("/customers", name="Bo")
    await send(owner, f"/orders/new?customer_id={shop.ana['id']}", **one_line(shop, customer="Bo"))
    assert [order["customer"] for order in await listed(shop, "/sales")] == ["Bo"]


async def test_editing_a_draft_changes_only_what_was_changed(shop, owner):
    draft = await sell(shop, 4, confirm=False)
    await shop.owner.patch(f"/products/{shop.large['id']}", version=1, price="0.20")
    await send(owner, f"/orders/{draft['id']}/edit", quantity="8", order_date=shop.day(2))
    edited = await shop.owner.get(f"/sales/{draft['id']}")
    # The agreed price stays, and a due date that nobody chose still follows the order's date.
    assert (edited["total"]["amount"], edited["due_date"]) == ("2.00", shop.day(2))


async def test_an_edit_does_not_overwrite_someone_elses(shop, owner):
    path = f"/customers/{shop.ana['id']}/edit"
    data = await filled(owner, path, note="Mine")
    await shop.owner.patch(f"/customers/{shop.ana['id']}", version=1, phone="555")
    assert "Someone changed this" in (await owner.post(path, data=data)).text
    await send(owner, path, note="Mine", phone="")
    customer = await shop.owner.get(f"/customers/{shop.ana['id']}")
    assert (customer["note"], customer["phone"]) == ("Mine", None)


async def test_a_product_keeps_its_archived_grade_through_an_edit(shop, owner):
    await shop.owner.post(f"/grades/{shop.small['grade_id']}/archive")
    await send(owner, f"/settings/products/{shop.small['id']}/edit", price="0.3")
    product = await shop.owner.get(f"/products/{shop.small['id']}")
    assert (product["grade"], product["price"]["amount"]) == ("Small", "0.30")


@pytest.mark.parametrize(
    ("locale", "typed", "stored"),
    [("de_DE", "1,50", "1.50"), ("de_DE", "1.500", None), ("en_US", "1,500", None)],
)
async def test_amounts_take_the_locales_decimal_mark_only(new_farm, visit, locale, typed, stored):
    farm = await new_farm(currency="EUR", locale=locale)
    owner = await visit(farm.owner)
    await send(owner, "/settings/products/new", name="Manure", price=typed)
    products = await listed(farm, "/products")
    assert [product["price"]["amount"] for product in products] == ([stored] if stored else [])
    for product in products:
        assert (await filled(owner, f"/settings/products/{product['id']}/edit"))["price"] == [typed]


async def test_a_correction_starts_from_the_counts_and_a_blank_is_none(shop, owner):
    entry = await lay(shop, shop.flock, 95, cracked=4, deaths=2)
    path = f"/entries/{entry['id']}/correct"
    data = await filled(owner, path, reason="None died", deaths="")
    assert (data["packs"][2], data["loose"][2], data["cracked"]) == ("3", "5", ["4"])
    await owner.post(path, data=data)
    corrected = await shop.owner.get(f"/daily-entries/{entry['id']}")
    assert (corrected["total_eggs"], await live_birds(shop, shop.flock)) == (99, 1000)


async def test_a_second_entry_for_a_day_asks_what_is_meant(shop, owner):
    draft = await lay(shop, shop.flock, 30, submit=False)
    asked = await send(owner, "/entries/new", loose=["", "", "7", "", ""])
    assert (asked.status_code, "Replace the draft" in asked.text) == (409, True)
    await owner.post("/entries/new", data=Html(asked).fields | {"mode": "add"})
    await send(
        owner, f"/entries/{draft['id']}/edit", cracked="1", submit="true", allow_unusual="true"
    )
    assert (await shop.owner.get(f"/daily-entries/{draft['id']}"))["total_eggs"] == 38
    assert await stock(shop) == (937, 0)


async def test_a_paid_order_is_voided_and_its_money_refunded(shop, owner):
    order = await sell(shop, 40)
    await send(owner, f"/orders/{order['id']}/pay")
    path, ana = f"/orders/{order['id']}/void", f"/customers/{shop.ana['id']}"
    assert "$10.00 is applied to this order" in await text_of(owner, path)
    await send(owner, path, reason="Wrong day", keep_payments_as_credit="true")
    await send(owner, f"{ana}/refund", amount="6")
    assert "In credit $4.00" in await text_of(owner, ana)
    refund, _ = await listed(shop, "/payments")
    await send(owner, f"/payments/{refund['id']}/void", reason="Never paid out")
    assert "In credit $10.00" in await text_of(owner, ana)


async def test_a_blocked_move_says_why_and_offers_no_button(shop, owner):
    await sell(shop, 1)
    text = await text_of(owner, f"/customers/{shop.ana['id']}/delete")
    assert "has been used" in text
    assert "Delete customer" not in text


async def test_a_draft_that_changed_since_it_was_shown_is_not_confirmed(shop, owner):
    draft = await sell(shop, 4, confirm=False)
    path = f"/orders/{draft['id']}/confirm"
    data = await filled(owner, path)
    await shop.owner.patch(f"/sales/{draft['id']}", version=draft["version"], note="More")
    assert (await owner.post(path, data=data)).status_code == 409


async def test_the_next_page_keeps_the_filters(shop, owner):
    for name in ("Bo 1", "Bo 2", "Bo 3", "Cy"):
        await shop.owner.post("/customers", name=name)
    first = Html(await owner.get("/customers?search=bo&limit=2"))
    (more,) = [link for link in first.links if "cursor=" in link]
    rest = await text_of(owner, f"/customers{more}")
    assert [name for name in ("Bo 2", "Bo 3", "Cy") if name in rest] == ["Bo 3"]


async def test_a_long_statement_comes_as_one_paper(shop, owner):
    rows = "".join(f"N{n},Ana,{shop.day(-1)},1.00\n" for n in range(120))
    file = {"file": ("old.csv", f"number,customer,date,total\n{rows}")}
    data = await filled(owner, "/settings/import", kind="invoices", action="import")
    del data["file"]
    assert "Imported." in (await owner.post("/settings/import", data=data, files=file)).text
    text = await text_of(owner, f"/customers/{shop.ana['id']}/statement")
    assert (text.count("SO-"), "Closing balance $120.00" in text) == (120, True)
    assert "Spreadsheet imported" in await text_of(owner, "/activity")


async def test_a_manager_is_told_of_a_sale_over_the_credit_limit(shop, owner):
    await send(owner, f"/customers/{shop.ana['id']}/edit", credit_limit="1")
    reply = await send(owner, f"/orders/{(await sell(shop, 5, confirm=False))['id']}/confirm")
    assert "over their credit limit" in await text_of(owner, reply.headers["location"])
