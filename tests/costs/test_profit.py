from tests.costs.office import amount
from tests.support.farm import refusal


def figures(group, names):
    return [amount(group.get(name)) for name in names.split()]


async def test_december_against_november(office, set_clock):
    set_clock("2026-12-31T12:00Z")
    await office.owner.post("/flocks", name="Old", placement_date="2026-01-01", initial_count=9000)
    await office.buy(1000, "500", -50)
    await office.sell("900", -40)
    await office.use(200, -40, flock="Old")
    await office.sell("2000", -10)
    await office.use(600, -10, flock="Old")
    await office.lay(2400, -10, "Old")
    await office.spend("80", -9, "Feed")
    await office.spend("220", -9, "Wages", paid_by="cash")
    await office.do("record_credit", customer="Maria", amount="100", reason="Wet")
    await office.do("record_credit", customer="Maria", amount="50", kind="write_off", reason="Gone")

    report = await office.profit(-30, 0)
    names = "sales costs profit feed_cost feed_cost_per_dozen cost_per_tray"
    assert figures(report["totals"], names) == [
        "1900.00",
        "650.00",
        "1250.00",
        "380.00",
        "1.90",
        "8.13",
    ]
    assert figures(report["previous_totals"], "sales costs profit") == [
        "900.00",
        "100.00",
        "800.00",
    ]
    assert amount(report["change"]) == "450.00"

    months = await office.profit(-91, 0, limit=2)
    assert [figures(each, "profit") for each in months["items"]] == [["0.00"], ["800.00"]]
    rest = await office.profit(-91, 0, limit=2, cursor=months["next_cursor"])
    assert [each["date_from"] for each in rest["items"]] == ["2026-12-01"]


async def test_costs_that_name_no_flock_are_shown_apart(office):
    await office.buy(1000, "500", -9)
    await office.use(100, -1)
    await office.use(300, -1, flock="House 2")
    await office.use(10, -1, flock=None)
    await office.lay(1200, -1)
    await office.spend("20", category="Health", flock="House 1")
    await office.spend("7")
    report = await office.profit(group_by="flock")
    assert [
        (each.get("name"), *figures(each, "costs feed_cost_per_dozen")) for each in report["items"]
    ] == [
        ("House 2", "150.00", None),
        ("House 1", "70.00", "0.50"),
        (None, "12.00", None),
    ]
    assert amount(report["totals"]["costs"]) == "232.00"


async def test_pullets_are_spread_over_months(office):
    pullets = await office.spend("9000", category="Birds", date="2025-03-20", spread_months=16)

    async def costs(first, last):
        return amount((await office.profit(date_from=first, date_to=last))["totals"]["costs"])

    assert await costs("2025-04-01", "2025-04-02") == "562.50"
    assert await costs("2025-01-01", "2025-12-31") == "5625.00"
    assert await costs("2025-01-01", "2026-12-31") == "9000.00"
    await office.void("expenses", pullets)
    assert await costs("2025-01-01", "2026-12-31") == "0.00"


async def test_a_closed_periods_profit_and_cash_never_move(office):
    bought = await office.buy(100, "50", -30, supplier="Valley Mill")
    used = await office.use(150, -20)
    paid = await office.pay("20", -19)
    drawn = await office.move("drawing", "5", -19)
    entry = await office.lay(12, -18, feed=[{"supply_id": "Mash", "quantity": 1}])
    await office.do("close_books", through=office.day(-10))
    before = await office.profit(-40, -10, group_by="flock"), await office.cash(-10)

    for closed in (
        office.buy(1, "1", -10),
        office.use(1, -10),
        office.pay("1", -10),
        office.move("count", "1", -10),
        office.lay(12, -11, feed=[{"supply_id": "Mash", "quantity": 1}]),
        office.void("expenses", bought),
        office.void("supply-uses", used),
        office.void("supplier-payments", paid),
        office.void("cash-movements", drawn),
        office.void("daily-entries", entry),
    ):
        assert (await refusal(closed)).code == "period_closed"

    await office.buy(100, "80", -9)
    await office.pay("30")
    await office.move("count", "3")
    assert (await office.profit(-40, -10, group_by="flock"), await office.cash(-10)) == before
    assert await office.costs(-9, 0) == "40.80"
