import pytest

from tests.support.farm import refusal
from tests.support.shop import amount, amounts, column, every_item, trays

BUCKETS = ["not_due", "days_1_30", "days_31_60", "days_61_90", "days_over_90"]
DECEMBER = {"date_from": "2025-12-01", "date_to": "2025-12-31"}


async def aging_on(shop, days):
    totals = (await shop.client.get("/reports/aging", as_of=shop.farm.day(days)))["totals"]
    return {name: amount(totals, name) for name in [*BUCKETS, "credit"] if int_of(totals[name])}


def int_of(money):
    return int(money["amount"].replace(".", ""))


async def test_balances_come_largest_first_then_by_id(shop):
    tied = [await shop.customer(name) for name in "ZYXWV"]
    large, settled, in_credit, drafting = [await shop.customer(name) for name in "ABCD"]
    for customer in reversed(tied):
        await shop.sell(customer, "10")
    await shop.sell(large, "11")
    await shop.sell(settled, "99", payment={"method": "cash"})
    await shop.deposit(in_credit, "5")
    await shop.draft(drafting, "99")
    await shop.move(await shop.sell(drafting, "99"), "void", reason="Wrong")

    rows = await every_item(shop.client.get, "/customers/balances", limit=2)
    assert [row["customer_id"] for row in rows] == [large, *sorted(tied), settled, in_credit]
    assert [amount(row, "outstanding") for row in rows[-2:]] == ["0.00", "-5.00"]
    owing = await shop.client.get("/customers/balances", owing_only=True)
    assert column(owing, "customer_id") == [large, *sorted(tied)]


@pytest.mark.parametrize("as_of", [0, -10], ids=["today", "past"])
async def test_aging_buckets_end_on_their_last_day(shop, maria, as_of):
    for power, late in enumerate([-1, 0, 1, 30, 31, 60, 61, 90, 91]):
        due_date = shop.farm.day(as_of - late)
        await shop.sell(maria, 2**power, order_date=shop.farm.day(-200), due_date=due_date)

    aging = await shop.client.get("/reports/aging", as_of=shop.farm.day(as_of))
    for figures in (aging["totals"], *aging["items"]):
        assert amounts(figures, *BUCKETS) == ["3.00", "12.00", "48.00", "192.00", "256.00"]
        assert amounts(figures, "overdue", "outstanding") == ["508.00", "511.00"]
        assert figures["oldest_days_overdue"] == 91


async def test_an_allocation_counts_from_the_later_of_its_two_dates(shop, maria):
    day = shop.farm.day
    await shop.deposit(maria, "30", payment_date=day(-20))
    await shop.sell(maria, "100", order_date=day(-10))
    await shop.pay(maria, "50", payment_date=day(-5))

    assert await aging_on(shop, -21) == {}
    assert await aging_on(shop, -11) == {"credit": "30.00"}
    assert await aging_on(shop, -10) == {"not_due": "70.00"}
    assert await aging_on(shop, -6) == {"days_1_30": "70.00"}
    assert await aging_on(shop, -5) == {"days_1_30": "20.00"}
    assert await aging_on(shop, 30) == {"days_31_60": "20.00"}


async def test_credit_stands_until_the_day_of_its_refund(shop, maria):
    await shop.deposit(maria, "30", payment_date=shop.farm.day(-9))
    await shop.refund(maria, "20", payment_date=shop.farm.day(-4))
    assert await aging_on(shop, -5) == {"credit": "30.00"}
    assert await aging_on(shop, -4) == {"credit": "10.00"}


async def test_what_is_voided_never_happened_on_any_date(shop, maria):
    day = shop.farm.day
    await shop.sell(maria, "100", order_date=day(-10))
    await shop.void_payment(await shop.pay(maria, "60", payment_date=day(-8)))
    await shop.void_payment(await shop.credit(maria, "5", payment_date=day(-8)))
    await shop.move(await shop.sell(maria, "7", order_date=day(-9)), "void", reason="Wrong")

    for as_of in (-9, -8, 0):
        assert await aging_on(shop, as_of) == {"days_1_30": "100.00"}
    assert column(await shop.client.get(f"/customers/{maria}/statement"), "kind") == ["order"]
    for group_by in ("customer", "product"):
        sales = await shop.client.get("/reports/sales", date_from=day(-10), group_by=group_by)
        assert amounts(sales["totals"], "sales", "credited") == ["100.00", "0.00"]
        assert [amount(group, "sales") for group in sales["items"]] == ["100.00"]


@pytest.mark.parametrize("as_of", [0, -1], ids=["today", "past"])
async def test_aging_pages_its_customers_and_totals_them_all(shop, as_of):
    ids = [await shop.customer(name) for name in "ABCD"]
    for customer, total in zip(ids, ["5", "9", "5", "5"], strict=True):
        await shop.sell(customer, total, order_date=shop.farm.day(-3))
    get, asked = shop.client.get, {"as_of": shop.farm.day(as_of), "limit": 1}

    rows = await every_item(get, "/reports/aging", **asked)
    assert [row["customer"] for row in rows] == ["B", "A", "C", "D"]
    assert amount((await get("/reports/aging", **asked))["totals"], "outstanding") == "24.00"
    one = await get("/reports/aging", customer_id=ids[2], **asked)
    assert (column(one, "customer"), amount(one["totals"], "outstanding")) == (["C"], "5.00")


async def test_a_statement_runs_its_balance_across_pages(shop, maria):
    await shop.sell(maria, "100", order_date="2025-11-30")
    await shop.sell(maria, "50", order_date="2025-12-01")
    await shop.deposit(maria, "160", payment_date="2025-12-10")
    await shop.credit(maria, "5", payment_date="2025-12-10")
    await shop.refund(maria, "12", payment_date="2025-12-31")
    await shop.sell(maria, "999", order_date="2026-01-01")

    path = f"/customers/{maria}/statement"
    entries = await every_item(shop.client.get, path, limit=1, **DECEMBER)
    assert [(each["kind"], *amounts(each, "amount", "balance")) for each in entries] == [
        ("order", "50.00", "150.00"),
        ("payment", "-160.00", "-10.00"),
        ("credit_note", "-5.00", "-15.00"),
        ("refund", "12.00", "-3.00"),
    ]
    statement = await shop.client.get(path, limit=1, **DECEMBER)
    assert amounts(statement, "opening_balance", "closing_balance") == ["100.00", "-3.00"]


@pytest.fixture
async def two_months(shop, maria):
    await shop.eggs(laid_on="2025-01-01")
    await shop.eggs("Small", price="6.00", laid_on="2025-01-01")
    ben, ana = await shop.customer("Ben"), await shop.customer("Ana")
    await shop.sell(ana, lines=trays(1), order_date="2025-10-31")
    await shop.sell(ben, lines=trays(3), order_date="2025-11-01")
    await shop.sell(maria, lines=trays(2), order_date="2025-11-30")
    await shop.sell(maria, lines=trays(4) + trays(5, "Small eggs"), order_date="2025-12-01")
    await shop.sell(maria, "5", order_date="2025-12-31")
    await shop.credit(maria, "6", payment_date="2025-12-02")
    await shop.draft(ben, lines=trays(9), order_date="2025-12-05")

    async def summary(**query):
        return await every_item(shop.client.get, "/reports/sales", limit=1, **DECEMBER | query)

    return summary


async def test_a_month_is_compared_with_the_month_before(shop, two_months):
    summary = await shop.client.get("/reports/sales", **DECEMBER)
    now, before = summary["totals"], summary["previous_totals"]
    assert (now["orders"], now["eggs"]) == (2, 270)
    assert amounts(now, "sales", "credited", "net") == ["75.00", "6.00", "69.00"]
    assert (before["date_from"], before["date_to"]) == ("2025-11-01", "2025-11-30")
    assert (amount(before, "sales"), amount(summary, "change")) == ("50.00", "25.00")
    assert summary["change_percent"] == 50


async def test_sales_are_grouped_by_customer_product_and_grade(two_months):
    async def compared(group_by):
        groups = await two_months(group_by=group_by)
        return [(each["name"], *amounts(each, "sales", "previous_sales")) for each in groups]

    assert await compared("customer") == [("Maria", "75.00", "20.00"), ("Ben", "0.00", "30.00")]
    assert await compared("grade") == [
        ("Large", "40.00", "50.00"),
        ("Small", "30.00", "0.00"),
        (None, "5.00", "0.00"),
    ]
    assert [name for name, *_ in await compared("product")] == ["Large eggs", "Small eggs", "Goods"]


async def test_sales_are_grouped_by_day_week_and_month(two_months):
    async def nets(group_by):
        groups = await two_months(group_by=group_by)
        return [
            (each["date_from"][-2:], each["date_to"][-2:], amount(each, "net")) for each in groups
        ]

    assert await nets("day") == [("01", "01", "70.00"), ("02", "02", "-6.00"), ("31", "31", "5.00")]
    assert await nets("week") == [("01", "07", "64.00"), ("29", "31", "5.00")]
    assert await nets("month") == [("01", "31", "69.00")]


async def test_customers_who_stopped_ordering_are_listed_with_their_last_order(two_months):
    stopped = await two_months(group_by="customer", stopped_only=True)
    last_orders = [(each["name"], each["last_order_date"]) for each in stopped]
    assert last_orders == [("Ben", "2025-11-01"), ("Ana", "2025-10-31")]
    assert (await refusal(two_months(group_by="grade", stopped_only=True))).status == 422


async def test_a_statement_agrees_with_the_balance_after_the_time_zone_moves_west(shop, set_clock):
    set_clock("2026-06-10T02:00Z")
    maria = await shop.customer()
    await shop.sell(maria, "40")
    await shop.set_farm(timezone="America/Chicago")
    assert await shop.owed_by(maria) == "40.00"


async def test_aging_is_sorted_and_filtered_by_lateness(shop):
    for name, owed, late in [("Ana", "900", 0), ("Ben", "5", 187), ("Cy", "70", 31)]:
        await shop.sell(await shop.customer(name), owed, order_date=shop.farm.day(-late))
    await shop.deposit(await shop.customer("Di"), "1")
    latest = await every_item(shop.client.get, "/reports/aging", sort="latest", limit=1)
    assert [row["customer"] for row in latest] == ["Ben", "Cy", "Ana", "Di"]
    late = await shop.client.get("/reports/aging", min_days_overdue=31)
    assert (column(late, "customer"), amount(late["totals"], "outstanding")) == (
        ["Cy", "Ben"],
        "75.00",
    )
    then = await shop.client.get("/reports/aging", min_days_overdue=31, as_of=shop.farm.day(-1))
    assert column(then, "customer") == ["Ben"]


async def test_a_statement_with_no_dates_shows_the_latest_entries(shop, maria):
    for ago in range(30, 0, -1):
        await shop.sell(maria, "1", order_date=shop.farm.day(-ago))
    recent = await shop.client.tool("read_statement", customer="Maria")
    assert (recent["date_from"], len(recent["items"])) == (shop.farm.day(-25), 25)
    assert amounts(recent, "opening_balance", "closing_balance") == ["5.00", "30.00"]

    for _ in range(26):
        last = await shop.pay(maria, "1")
    recent = await shop.client.tool("read_statement", customer="Maria")
    assert (recent["items"][-1]["id"], recent["complete"]) == (last["id"], True)
    assert amounts(recent, "opening_balance", "closing_balance") == ["29.00", "4.00"]


async def test_records_from_tomorrow_are_not_in_todays_reports(shop, maria, set_clock):
    set_clock("2026-06-15T02:00Z")
    await shop.sell(maria, "100", order_date="2026-06-01")
    await shop.pay(maria, "40")
    await shop.set_farm(timezone="America/Los_Angeles")
    path = f"/customers/{maria}/statement"
    today = await shop.client.get(path, date_to="2026-06-14")
    aging = await shop.client.get("/reports/aging", as_of="2026-06-14")
    assert amount(today, "closing_balance") == amount(aging["totals"], "outstanding") == "100.00"
    everything = await shop.client.get(path)
    assert (everything["date_to"], amount(everything, "closing_balance")) == ("2026-06-15", "60.00")


async def test_payments_are_found_by_their_reference_or_a_part_of_it(shop, maria):
    paid = [await shop.deposit(maria, "1", reference=each) for each in ("CHQ 104", "CHQ 1042")]
    whole = await shop.client.tool("list_payments", reference="chq104")
    assert (column(whole, "id"), amount(whole["totals"], "net")) == ([paid[0]["id"]], "1.00")
    assert column(await shop.client.get("/payments", reference="042"), "id") == [paid[1]["id"]]
