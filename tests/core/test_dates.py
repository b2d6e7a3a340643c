from datetime import date

import pytest

from cluckwork.core.periods import Period
from tests.support.farm import refusal
from tests.support.shop import Shop


@pytest.mark.parametrize(
    ("timezone", "today", "tomorrow"),
    [("Asia/Manila", "2027-01-01", "2027-01-02"), ("America/Denver", "2026-12-31", "2027-01-01")],
)
async def test_today_is_the_date_at_the_farm(new_farm, set_clock, timezone, today, tomorrow):
    shop = await Shop.open(await new_farm(timezone=timezone))
    maria = await shop.customer()
    set_clock("2026-12-31T17:00Z")

    assert (await shop.sell(maria, "9"))["order_date"] == today
    assert (await shop.pay(maria, "1"))["payment_date"] == today
    assert (await shop.client.get("/reports/aging"))["as_of"] == today
    assert (await refusal(shop.pay(maria, "1", payment_date=tomorrow))).code == "future_date"


async def test_a_date_is_a_real_day_written_one_way(shop, maria):
    for day in ("2026-02-30", "01/02/2026", "2026-01-02T00:00:00", 1767225600, "0001-01-01"):
        assert (await refusal(shop.sell(maria, "1", order_date=day))).code == "invalid_input"
    backwards = shop.client.get("/sales", date_from="2026-02-01", date_to="2026-01-01")
    assert (await refusal(backwards)).code == "invalid_input"


@pytest.mark.parametrize(
    ("period", "previous"),
    [
        ("2024-03-01 2024-03-31", "2024-02-01 2024-02-29"),
        ("2026-01-01 2026-03-31", "2025-10-01 2025-12-31"),
        ("2025-01-01 2025-12-31", "2024-01-01 2024-12-31"),
        ("2026-03-02 2026-03-08", "2026-02-23 2026-03-01"),
        ("2026-03-01 2026-03-01", "2026-02-28 2026-02-28"),
    ],
)
def test_a_period_is_compared_with_as_many_months_or_days_before(period, previous):
    def read(text):
        return Period(*map(date.fromisoformat, text.split()))

    assert read(period).previous() == read(previous)
