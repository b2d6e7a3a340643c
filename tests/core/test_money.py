import pytest

from cluckwork.core.errors import Invalid
from cluckwork.core.money import MAX_MINOR, Currency
from tests.support.farm import refusal
from tests.support.shop import Shop, amount, amounts, trays

LARGEST = "92233720368547758.07"


async def priced(farm, literal):
    """Add a product whose price is this JSON text, exactly as written."""
    body, headers = f'{{"name": "P", "price": {literal}}}', {"Content-Type": "application/json"}
    path = "/products?dry_run=true"
    return await farm.owner.request("POST", path, content=body, headers=headers)


@pytest.mark.parametrize(
    ("currency", "price", "total", "five_hundred", "too_precise"),
    [
        ("USD", "10", "40.00", "500.00", "1.005"),
        ("JPY", "5760", "23040", "500", "1.5"),
        ("KWD", "5.76", "23.040", "500.000", "1.0005"),
        ("IQD", "0.001", "0.004", "500.000", "1.0005"),
    ],
)
async def test_amounts_have_the_currencys_precision(
    new_farm, currency, price, total, five_hundred, too_precise
):
    shop = await Shop.open(await new_farm(currency=currency))
    maria = await shop.customer()
    await shop.sell(maria, lines=trays(4, "Goods", unit_price=price))

    for orders in (await shop.client.get("/sales"), await shop.client.tool("list_sales_orders")):
        assert orders["items"][0]["total"] == {"amount": total, "currency": currency}
    assert amount(await shop.deposit(maria, "500")) == five_hundred
    assert (await refusal(shop.deposit(maria, too_precise))).code == "too_precise"


@pytest.mark.parametrize("code", ["XAU", "XXX", "XDR", "EGGS"])
def test_a_currency_with_no_defined_precision_is_refused(code):
    with pytest.raises(Invalid):
        Currency.of(code)


async def test_the_precision_is_the_one_stored_with_the_farm(shop, maria, server):
    await shop.sell(maria, "12.34")
    async with server.db.across_farms() as connection:
        await connection.execute(
            "UPDATE farms SET currency_digits = 3 WHERE id = :id", id=shop.farm.ctx.farm.id
        )
    assert await shop.owed_by(maria) == "1.234"


def test_a_negative_amount_keeps_its_leading_zeros():
    assert [Currency("KWD", 3).money(minor).amount for minor in (-5, 0)] == ["-0.005", "0.000"]


async def test_strings_and_json_numbers_are_read_exactly(farm):
    for literal, expected in {
        '"500"': "500.00",
        "500": "500.00",
        "5e2": "500.00",
        "0.29": "0.29",
        '" 1.10 "': "1.10",
        LARGEST: LARGEST,
    }.items():
        assert amount((await priced(farm, literal)).json(), "price") == expected


async def test_an_amount_that_is_not_plain_and_exact_is_refused(farm):
    texts = ["1.005", "1,500", "NaN", "-1", "", "$5", "1e3", "1_000", "٥", "9" * 40]
    numbers = ["1.005", "1.0000000000000000001", "NaN", "Infinity", "-1", "1e999999999", "true"]
    for literal in [*[f'"{text}"' for text in texts], *numbers, "92233720368547758.08", "[1]"]:
        response = await priced(farm, literal)
        assert (response.status_code, "price" in response.text) == (422, True), literal


async def test_a_total_too_large_to_store_is_refused_and_changes_nothing(shop, maria):
    assert Currency("USD", 2).money(MAX_MINOR).amount == LARGEST
    two = shop.sell(maria, lines=trays(2, "Goods", unit_price=LARGEST))
    assert (await refusal(two)).code == "amount_too_large"

    await shop.sell(maria, LARGEST)
    assert (await refusal(shop.sell(maria, "0.01"))).code == "amount_too_large"
    assert await shop.owed_by(maria) == LARGEST

    ben = await shop.customer("Ben")
    await shop.deposit(ben, LARGEST)
    for write in (shop.deposit, shop.credit):
        assert (await refusal(write(ben, "0.01"))).code == "amount_too_large"
    assert await shop.owed_by(ben) == f"-{LARGEST}"


async def test_reports_add_up_past_64_bits(shop):
    twice, yesterday = "184467440737095516.14", shop.farm.day(-1)
    for name in ("A", "B"):
        customer = await shop.customer(name)
        await shop.sell(customer, LARGEST, order_date=yesterday)
        await shop.pay(customer, LARGEST)
    get = shop.client.get

    assert amount((await get("/reports/aging", as_of=yesterday))["totals"], "outstanding") == twice
    assert amount((await get("/payments"))["totals"], "net") == twice
    for group_by in ("day", "product"):
        sales = await get("/reports/sales", date_from=yesterday, group_by=group_by)
        assert amounts(sales["totals"], "sales") == amounts(sales["items"][0], "sales") == [twice]
