"""Posting in batches, as imports do, and what correcting an order does to its money."""

from uuid import UUID

import pytest

from cluckwork.commerce import ledger
from cluckwork.commerce.payments import assumed, posting, voiding
from cluckwork.core.transaction import transaction
from tests.support.farm import refusal
from tests.support.shop import amount, column, trays


@pytest.fixture
def post(shop, maria):
    async def post_batch(*entries, **options):
        async with transaction(shop.farm.ctx) as tx:
            shared = {"account": await ledger.lock(tx, UUID(maria)), "payment_date": tx.today}
            shared |= {"kind": "payment", "method": "cash"}
            batch = [posting.Unsaved(**shared | each) for each in entries]
            await assumed.make_way(tx, batch)
            return await posting.post(tx, batch, **options)

    return post_batch


async def test_a_batch_needs_no_order_and_can_be_erased(shop, maria, post):
    order = await shop.sell(maria, "10")
    named = {"amount_minor": 400, "order_id": UUID(order["id"])}
    posted = await post({"kind": "refund", "amount_minor": 100}, {"amount_minor": 300}, named)
    assert await shop.open_on(order) == ["4.00"]
    async with transaction(shop.farm.ctx) as tx:
        await voiding.erase(tx, [each.id for each in posted])
    assert (await shop.open_on(order), (await shop.client.get("/payments"))["items"]) == (
        ["10.00"],
        [],
    )


async def test_every_bad_entry_of_a_batch_is_named(shop, maria, post):
    named = {"amount_minor": 600, "order_id": UUID((await shop.sell(maria, "10"))["id"])}
    codes = []
    note = named | {"kind": "credit_note", "method": None, "amount_minor": 1001}
    refund = {"kind": "refund", "amount_minor": 9000}
    await post(named, named, note, refund, refuse=lambda _, refused: codes.append(refused.code))
    assert codes == ["overpayment", "credit_exceeds_order", "refund_exceeds_credit"]


async def test_a_real_payment_replaces_an_assumed_one(shop, maria, post):
    orders = [await shop.sell(maria, "10") for _ in range(2)]
    first, second = [{"order_id": UUID(each["id"])} for each in orders]
    await post(*[each | {"amount_minor": 1000, "assumed": True} for each in (first, second)])
    await post(second | {"amount_minor": 1000}, {"amount_minor": 300})
    listed = (await shop.client.get("/payments"))["items"]
    assert sorted(map(amount, listed)) == ["10.00", "3.00", "7.00"]
    assert await shop.open_on(*orders) == ["0.00", "0.00"]


async def test_named_money_follows_an_order_to_its_right_customer(shop, maria):
    await shop.eggs()
    ben, order = await shop.customer("Ben"), await shop.sell(maria, lines=trays(5))
    await shop.pay_order(order, "10")
    await shop.credit(maria, lines=trays(1))
    await shop.pay(maria, "5")
    await shop.client.write("correct_sale", id=order["id"], customer=ben, reason="Wrong name")
    assert [await shop.owed_by(each) for each in (maria, ben)] == ["-5.00", "30.00"]
    assert column(await shop.client.get("/payments", customer_id=ben), "kind") == [
        "credit_note",
        "payment",
    ]


async def test_an_order_is_not_corrected_to_less_than_its_credit_notes(shop, maria):
    order = await shop.sell(maria, "100")
    await shop.credit(maria, "30", order_id=order["id"])
    lower = {"prices": [{"product": "Goods", "unit_price": "29"}], "allow_unusual": True}
    correcting = shop.client.write("correct_sale", id=order["id"], reason="Typo", **lower)
    assert (await refusal(correcting)).code == "credit_exceeds_order"
