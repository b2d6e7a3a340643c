import pytest

from cluckwork.core.idempotency import forget_old_keys
from cluckwork.identity import users
from tests.support.farm import refusal
from tests.support.server import serving
from tests.support.shop import trays

CASH = {"amount": "10", "method": "cash"}


def keyed(client, path, body=CASH, key="k", **query):
    return client.request("POST", path, json=body, headers={"Idempotency-Key": key}, params=query)


@pytest.fixture
async def paying(shop, maria):
    """The path that takes a payment from Maria, who owes 100."""
    await shop.sell(maria, "100")
    return f"/customers/{maria}/payments"


async def test_a_repeat_returns_the_first_result_and_writes_nothing(shop, paying, maria):
    first = await keyed(shop.client, paying)
    await shop.pay(maria, "90")
    trail = await shop.client.get("/audit")

    again = await keyed(shop.client, paying, {"method": "CASH", "amount": 10.0})
    assert (again.status_code, again.json()) == (201, first.json())
    assert [reply.headers.get("Idempotent-Replayed") for reply in (first, again)] == [None, "true"]
    assert await shop.client.get("/audit") == trail


async def test_another_server_replays_it_too(shop, paying, database_url):
    first = await keyed(shop.client, paying)
    async with serving(database_url) as other:
        headers = shop.client.headers | {"Idempotency-Key": "k"}
        again = await other.http.post(f"/api/v1{paying}", json=CASH, headers=headers)
    assert again.json() == first.json()


async def test_the_same_key_with_other_arguments_is_refused(shop, paying, maria):
    await keyed(shop.client, paying)
    ben = await shop.customer("Ben")
    for path, body in [(paying, CASH | {"amount": "11"}), (paying.replace(maria, ben), CASH)]:
        reply = await keyed(shop.client, path, body)
        assert (reply.status_code, reply.json()["code"]) == (409, "idempotency_key_reused")
    assert await shop.owed_by(maria) == "90.00"


async def test_leaving_a_field_out_is_not_the_same_as_clearing_it(shop, maria):
    async def patch(**body):
        headers = {"Idempotency-Key": "k"}
        return await shop.client.request("PATCH", f"/customers/{maria}", json=body, headers=headers)

    assert (await patch(version=1, note="Hello")).status_code == 200
    assert (await patch(version=1, note="Hello", phone=None)).status_code == 409


async def test_a_key_belongs_to_one_user_and_one_operation(shop, paying, maria):
    await keyed(shop.client, paying)
    await keyed(await shop.farm.client("sales"), paying)
    await keyed(shop.client, f"/customers/{maria}/credit-notes", {"amount": "10"})
    assert await shop.owed_by(maria) == "70.00"

    await keyed(await shop.farm.token_for(shop.client.user_id), paying)
    assert await shop.owed_by(maria) == "70.00"


async def test_a_failed_attempt_leaves_the_key_unused(shop, paying, maria):
    assert (await keyed(shop.client, paying, CASH | {"amount": "101"})).status_code == 422
    assert (await keyed(shop.client, paying)).status_code == 201
    assert await shop.owed_by(maria) == "90.00"


async def test_a_dry_run_shows_the_result_and_leaves_the_key_unused(shop, paying, maria):
    preview = await keyed(shop.client, paying, dry_run=True)
    assert (preview.status_code, preview.headers["Dry-Run"]) == (200, "true")
    assert await shop.owed_by(maria) == "100.00"

    real = await keyed(shop.client, paying)
    assert real.json() | {"id": None} == preview.json() | {"id": None}
    assert await shop.owed_by(maria) == "90.00"


async def test_a_tool_says_whether_it_previewed_wrote_or_replayed(shop, paying):
    call = {"customer": "Maria", "idempotency_key": "k", **CASH}
    replies = [
        await shop.client.tool("record_payment", dry_run=dry_run, **call)
        for dry_run in (True, False, False)
    ]
    flags = [(reply["dry_run"], reply["replayed"]) for reply in replies]
    assert flags == [(True, False), (False, False), (False, True)]
    other = shop.client.tool("record_payment", **call | {"amount": "11"})
    assert (await refusal(other)).code == "idempotency_key_reused"


async def test_a_demoted_user_gets_no_replay_of_what_they_may_no_longer_see(shop, paying, maria):
    sales = await shop.farm.client("sales")
    sale = {"customer_id": maria, "lines": trays(1, "Goods", unit_price="5"), "confirm": True}
    calls = [("/sales", sale), (paying, CASH)]
    for call in calls:
        assert (await keyed(sales, *call)).json()["customer_outstanding"]

    await users.set_role(shop.farm.ctx, sales.user_id, "worker")
    for call in calls:
        assert (await keyed(sales, *call)).status_code == 403
    assert await shop.owed_by(maria) == "95.00"


async def test_a_key_is_kept_for_days_and_then_forgotten(shop, paying, maria, server):
    async def repeat_after(hours):
        async with server.db.across_farms() as connection:
            await connection.execute(
                "UPDATE idempotency_keys SET created_at = now() - make_interval(hours => :hours) "
                "WHERE farm_id = :id",
                hours=hours,
                id=shop.farm.ctx.farm.id,
            )
        await forget_old_keys(server.db)
        await keyed(shop.client, paying)
        return await shop.owed_by(maria)

    await keyed(shop.client, paying)
    assert await repeat_after(6 * 24) == "90.00"
    assert await repeat_after(8 * 24) == "80.00"


async def test_a_replay_tells_a_narrower_token_no_balance(farm):
    await farm.owner.post("/customers", name="Ana")
    await farm.owner.post("/products", name="Manure", price="6")
    sale = {
        "customer": "Ana",
        "lines": [{"product": "Manure", "quantity": 1}],
        "idempotency_key": "k",
    }
    assert (await farm.owner.tool("record_sale", **sale))["customer_outstanding"]
    narrower = await farm.token_for(farm.owner.user_id, ["sales:write"])
    assert (await refusal(narrower.tool("record_sale", **sale))).code == "forbidden"
