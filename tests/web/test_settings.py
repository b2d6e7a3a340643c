import re

import pytest

from cluckwork.identity import tokens, users
from tests.production.steps import place
from tests.support.farm import PASSWORD, Client, refusal
from tests.web.reading import Html, filled, send, text_of


def secret_in(response):
    return re.search(r"<pre>(.*)</pre>", response.text)[1]


@pytest.mark.parametrize("change", ["role", "flocks", "disable", "enable", "reset-password"])
async def test_changing_a_user_asks_for_the_password(shop, owner, change):
    path = f"/settings/users/{(await shop.client('worker')).user_id}/{change}"
    before = await shop.owner.get("/audit")
    refused = await send(owner, path, password="a wrong one", role="owner")
    assert (refused.status_code, "a wrong one" in refused.text) == (403, False)
    assert await shop.owner.get("/audit") == before
    assert not (await send(owner, path, password=PASSWORD, role="owner")).is_error
    assert await shop.owner.get("/audit") != before


async def test_a_new_user_needs_the_owners_password_and_does_not_get_it(shop, owner, visit):
    typed = {"email": f"bo@{shop.code}.example", "role": "sales"}
    assert (await send(owner, "/settings/users/new", **typed)).status_code == 403
    made = await send(owner, "/settings/users/new", **typed, password=PASSWORD)
    stranger = await visit()
    assert (await stranger.sign_in(typed["email"], PASSWORD)).status_code == 403
    assert (await stranger.sign_in(typed["email"], secret_in(made))).status_code == 303


@pytest.mark.parametrize("change", ["role", "disable"])
async def test_the_last_owner_stays(shop, owner, change):
    path = f"/settings/users/{shop.owner.user_id}/{change}"
    assert (
        "A farm needs an owner" in (await send(owner, path, password=PASSWORD, role="sales")).text
    )
    (user,) = await users.list_all(shop.ctx)
    assert (user.role, user.disabled) == ("owner", False)


async def test_a_worker_stays_confined_to_a_flock_that_was_archived(shop, owner):
    worker, old = await shop.client("worker"), await place(shop, "Old barn")
    path = f"/settings/users/{worker.user_id}/flocks"
    await send(owner, path, password=PASSWORD, flocks=old["id"])
    await shop.owner.post(f"/flocks/{old['id']}/archive")
    assert (await send(owner, path, password=PASSWORD)).status_code == 303
    assert (await worker.get("/flocks"))["items"] == []


async def test_a_token_needs_the_password_is_made_once_and_is_never_stored(shop, owner):
    path = "/settings/tokens/new"
    assert (await send(owner, path)).status_code == 403
    data = await filled(owner, path, password=PASSWORD, label="Script")
    secret = secret_in(await owner.post(path, data=data))
    again = await owner.post(path, data=data)
    assert (again.status_code, secret in again.text) == (409, False)
    async with shop.server.db.across_farms() as db:
        kept = await db.all(
            "SELECT result FROM idempotency_keys WHERE farm_id = :id", id=shop.ctx.farm.id
        )
    assert kept and not any(secret.encode() in row["result"] for row in kept)

    script = Client(shop.server, secret, "", shop.owner.user_id)
    assert (await script.get("/farm"))["scopes"] == ["farm:read"]
    (made,) = [token for token in await tokens.list_personal(shop.ctx) if token.label == "Script"]
    await owner.submit(f"/settings/tokens/{made.id}/revoke")
    assert (await refusal(script.get("/farm"))).status == 401


async def test_the_currency_can_be_changed_until_it_locks(farm, visit):
    owner = await visit(farm.owner)
    await send(owner, "/settings/farm", currency="kwd", max_discount_percent="12.5")
    await farm.owner.post("/products", name="Manure", price="23.04")
    assert "KWD 23.040" in await text_of(owner, "/settings/products")
    assert "it is locked" in await text_of(owner, "/settings/farm")
    await send(owner, "/settings/farm", name="Renamed")
    saved = await farm.owner.get("/farm")
    assert (saved["name"], saved["currency"], saved["max_discount_percent"]) == (
        "Renamed",
        "KWD",
        12.5,
    )


async def test_a_bad_file_is_answered_row_by_row(owner):
    data = await filled(owner, "/settings/import", kind="products", action="import")
    assert "Choose the file" in (await owner.post("/settings/import", data=data)).text
    del data["file"]
    file = {"file": ("prices.csv", "name,price\nManure,4\nStraw,<blink>\n")}
    reply = await owner.post("/settings/import", data=data, files=file)
    assert (reply.status_code, "blink" in Html(reply).tags) == (422, False)
    assert "imported: 1 row has a problem. Row Problem 3 " in Html(reply).text


async def test_an_upload_is_refused_before_it_is_read(shop, visit):
    worker = await visit(await shop.client("worker"))
    reply = await worker.post("/settings/import", files={"file": ("a.csv", "name")})
    assert "The role worker may not" in reply.text  # Reading it would have missed the CSRF token.


async def test_an_export_downloads(owner):
    reply = await send(owner, "/settings/export", data_set="customers", format="csv")
    assert reply.headers["content-disposition"].startswith("attachment")
    assert ",Ana," in reply.text


async def test_activity_is_filtered_by_person_and_names_a_deleted_record(shop, visit):
    seller, manager = await shop.client("sales"), await visit(await shop.client("manager"))
    gone = await seller.post("/customers", name="Passer-by")
    await shop.owner.delete(f"/customers/{gone['id']}")
    page = Html(await manager.get(f"/activity?user_id={seller.user_id}"))
    assert "Customer created Passer-by Sales with a token" in page.text
    assert "deleted" not in page.text
    assert f"/customers/{gone['id']}" not in page.links
