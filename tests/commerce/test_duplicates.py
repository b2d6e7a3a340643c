import pytest

from tests.support.farm import refusal

SALE = {"lines": [{"product": "Goods", "quantity": 1, "unit_price": "10"}]}
PAYMENT = {"amount": "10", "method": "cash", "keep_surplus_as_credit": True}
CREDIT = {"kind": "credit_note", "amount": "10", "allow_unusual": True}


@pytest.mark.parametrize(
    ("tool", "arguments", "table", "date_field"),
    [
        ("record_sale", SALE, "orders", "order_date"),
        ("record_payment", PAYMENT, "payments", "payment_date"),
        ("record_credit", CREDIT, "payments", "payment_date"),
    ],
)
async def test_a_repeat_is_held_for_ten_minutes(shop, maria, tool, arguments, table, date_field):
    async def write(**changes):
        return await shop.client.write(tool, **{"customer": maria} | arguments | changes)

    async def let_pass(minutes):
        async with shop.farm.server.db.across_farms() as connection:
            await connection.execute(
                f"UPDATE {table} SET created_at = now() - make_interval(mins => :minutes) "
                "WHERE farm_id = :farm_id",
                minutes=minutes,
                farm_id=shop.farm.ctx.farm.id,
            )

    first = await write()
    await let_pass(9)
    held = await refusal(write())
    assert (held.code, held.body["existing_id"]) == ("possible_duplicate", first["id"])

    await write(customer=await shop.customer("Ben"))
    await write(**{date_field: shop.farm.day(-1)})
    await write(allow_duplicate=True)
    await let_pass(11)
    assert (await write())["id"] != first["id"]


async def test_a_voided_payment_or_another_amount_is_no_twin(shop, maria):
    await shop.void_payment(await shop.client.write("record_payment", customer=maria, **PAYMENT))
    await shop.client.write("record_payment", customer=maria, **PAYMENT)
    await shop.client.write("record_payment", customer=maria, **PAYMENT | {"amount": "11"})
    assert await shop.owed_by(maria) == "-21.00"


async def test_rest_holds_nothing_back(shop, maria):
    await shop.sell(maria, "10")
    await shop.sell(maria, "10")
    await shop.pay(maria, "3")
    await shop.pay(maria, "3")
    assert await shop.owed_by(maria) == "14.00"


async def test_a_reference_is_held_however_old_and_whoever_paid(shop, maria):
    code = {"method": "mobile_payment", "reference": "QX7 41B", "keep_surplus_as_credit": True}
    first = await shop.pay(maria, "10", payment_date=shop.farm.day(-300), **code)

    async def pay(**changes):
        fields = {"customer": await shop.customer("Ben"), "amount": "12"} | code | changes
        return await shop.client.write("record_payment", **fields)

    held = await refusal(pay(reference="qx741b"))
    assert (held.code, held.body["existing_id"]) == ("possible_duplicate", first["id"])
    await pay(method="check")
    await shop.void_payment(first)
    await pay()


async def test_an_old_date_and_a_credit_note_above_the_debt_are_held(shop, maria):
    order = await shop.sell(maria, "174", order_date=shop.farm.day(-200))
    for tool, odd in [
        ("record_credit", {"amount": "1740"}),
        ("record_payment", {"amount": "4", "payment_date": shop.farm.day(-91)}),
    ]:
        assert (await refusal(shop.client.write(tool, customer=maria, **odd))).code == "unusual"
    await shop.client.write("record_payment", customer=maria, amount="174")
    await shop.client.write("record_credit", order=order["id"], amount="17.40")
    await shop.client.write("record_credit", customer=maria, amount="5", allow_unusual=True)
    assert await shop.owed_by(maria) == "-22.40"
