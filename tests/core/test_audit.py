import asyncpg
import pytest

from cluckwork.core import audit
from cluckwork.core.transaction import transaction
from cluckwork.identity import tokens
from tests.support.farm import refusal
from tests.support.shop import column


async def test_an_event_says_who_did_what_with_which_token(shop, maria):
    sales = await shop.farm.client("sales")
    await sales.patch(f"/customers/{maria}", name="María Sol", version=1)

    event = (await shop.client.get("/audit", record_id=maria))["items"][0]
    (token,) = [t for t in await tokens.list_personal(shop.farm.ctx) if t.user_id == sales.user_id]
    assert (event["user_id"], event["token_id"]) == (str(sales.user_id), str(token.id))
    assert (event["action"], event["via"]) == ("updated", "personal_token")
    assert (event["before"], event["after"]) == ({"name": "Maria"}, {"name": "María Sol"})


async def test_every_write_to_an_order_or_a_payment_leaves_an_event(shop, maria):
    order = await shop.edit(await shop.draft(maria, "10"), note="Gate")
    payment = (await shop.move(order, "confirm", payment={"method": "cash"}))["payment"]
    await shop.void_payment(payment)
    await shop.move(order, "void", reason="Wrong")
    cancelled = await shop.move(await shop.draft(maria, "1"), "cancel")
    deleted = await shop.client.delete(f"/sales/{(await shop.draft(maria, '1'))['id']}")

    for record, actions in [
        (order, ["voided", "confirmed", "updated", "created"]),
        (payment, ["voided", "created"]),
        (cancelled, ["cancelled", "created"]),
        (deleted, ["deleted", "created"]),
        (await shop.credit(maria, "5"), ["created"]),
        (await shop.refund(maria, "5"), ["created"]),
    ]:
        assert column(await shop.client.get("/audit", record_id=record["id"]), "action") == actions


async def test_a_refused_write_leaves_no_event(shop, maria):
    before = await shop.client.get("/audit")
    await refusal(shop.sell(maria, "10", payment={"amount": "11", "method": "cash"}))
    assert await shop.client.get("/audit") == before


async def test_a_write_whose_event_cannot_be_stored_is_undone(shop, maria, monkeypatch):
    event = audit.event
    monkeypatch.setattr(audit, "event", lambda *facts: event(*facts) | {"action": None})
    assert (await refusal(shop.deposit(maria, "10"))).status == 500
    assert await shop.owed_by(maria) == "0.00"


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE audit_events SET action = 'nothing' WHERE farm_id = :farm",
        "DELETE FROM audit_events WHERE farm_id = :farm",
        "TRUNCATE audit_events",
    ],
)
async def test_the_application_cannot_change_or_remove_events(farm, statement):
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        async with transaction(farm.ctx.attempting(dry_run=True)) as tx:
            await tx.execute(statement)
