from tests.support.farm import refusal
from tests.support.races import race
from tests.support.shop import amount, column, trays


async def test_everything_moves_and_the_old_id_and_name_find_it(shop, maria):
    day, owner = shop.farm.day, shop.client
    await shop.eggs()
    other = await shop.customer("M. Lopez", phone="555")
    order = await shop.sell(maria, "100", order_date=day(-20))
    await shop.deposit(other, "30", payment_date=day(-10))
    draft = await shop.draft(other, "5")
    await owner.write(
        "save_prices", items=[{"product": "Large eggs", "price": "7", "customer": other}]
    )

    merged = await owner.write("merge_customers", keep="Maria", merge="M. Lopez")

    assert amount(merged, "outstanding") == "70.00"
    assert await shop.open_on(order) == ["70.00"]
    assert amount((await owner.get("/reports/aging", as_of=day(-5)))["totals"], "credit") == "0.00"
    assert (await shop.read(draft))["customer_id"] == maria
    assert column(await owner.get("/customers"), "phone") == ["555"]
    assert (await owner.tool("read_statement", customer="M. Lopez"))["customer_id"] == maria
    assert (await shop.pay(other, "1"))["customer_id"] == maria
    assert amount(await shop.sell("M. Lopez", lines=trays(1)), "total") == "7.00"
    again = owner.write("merge_customers", keep="Maria", merge=other)
    assert (await refusal(again)).code == "same_customer"

    third = await shop.customer("Lopez Bakery")
    await owner.write("merge_customers", keep=third, merge=maria)
    assert await shop.owed_by(other) == "76.00"


async def test_a_merge_moves_no_closed_month(shop, maria):
    await shop.sell(maria, "100", order_date=shop.farm.day(-40))
    other = await shop.customer("M. Lopez")
    await shop.sell(other, "5")
    await shop.client.write("close_books", through=shop.farm.day(-30))
    refused = await refusal(shop.client.write("merge_customers", keep=other, merge=maria))
    assert (refused.code, "other way round" in refused.message) == ("period_closed", True)
    await shop.client.write("merge_customers", keep=maria, merge=other)
    assert await shop.owed_by(maria) == "105.00"


async def test_payments_that_race_a_merge_are_counted_once_or_refused(shop, maria):
    other = await shop.customer("M. Lopez")
    await shop.sell(maria, "100")
    payments = [shop.deposit(other, "1") for _ in range(10)]
    merge = shop.client.write("merge_customers", keep=maria, merge=other)
    outcomes = await race(*payments[:5], merge, *payments[5:])
    assert outcomes.keys() <= {"done", "not_found"}
    assert await shop.owed_by(maria) == f"{100 - (outcomes['done'] - 1)}.00"
