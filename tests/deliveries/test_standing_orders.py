import asyncio

import pytest

from cluckwork.commerce.deliveries import drafting
from cluckwork.core.transaction import transaction
from tests.deliveries.support import EVERY_DAY, JOB, days, drafts, save, standing, totals
from tests.support.farm import refusal
from tests.support.shop import column, sold, trays

pytestmark = pytest.mark.usefixtures("hotel")


@pytest.fixture
def wait_until(shop, set_clock):
    """Move to a day of January, and do what the job does for this farm."""

    async def wait(day, workers=1):
        async def work():
            async with transaction(shop.farm.ctx) as tx:
                await drafting.follow_all(tx)

        set_clock(f"2027-01-{day:02}T08:00Z")
        await asyncio.gather(*(work() for _ in range(workers)))

    return wait


async def test_every_tuesday_but_the_26th_is_one_call(shop, wait_until):
    made = await standing(shop, skip=["2027-01-26"])
    assert (made["next_date"], made["skipped"]) == ("2027-01-05", ["2027-01-26"])
    assert await totals(shop) == [(5, "100.00")]
    await wait_until(5)
    assert await days(shop) == [5, 12]
    await wait_until(27)
    assert await days(shop) == [5, 12, 19, 2]


async def test_workers_that_race_after_a_week_of_downtime_make_each_draft_once(shop, wait_until):
    await shop.customer("Cafe")
    for customer in ("Hotel", "Cafe"):
        await standing(shop, customer, EVERY_DAY)
    await wait_until(14, workers=4)
    assert await days(shop) == sorted([*range(4, 22)] * 2)


async def test_the_schedule_runs_it(shop, server, set_clock):
    await standing(shop)
    set_clock("2027-01-13T08:00Z")
    await asyncio.gather(server.run_jobs(JOB), server.run_jobs(JOB))
    assert await days(shop) == [5, 12, 19]


async def test_a_deleted_or_cancelled_draft_stays_away(shop, wait_until):
    await standing(shop, weekdays=["tue", "wed", "thu"])
    first, second, _ = await drafts(shop)
    await shop.client.delete(f"/sales/{first['id']}")
    await shop.move(second, "cancel")
    for change in ({"paused": True}, {"paused": False}, {"lines": sold(4)}):
        saved = await save(shop.client, customer="Hotel", **change)
    await wait_until(4)
    assert (await totals(shop), saved["next_date"]) == ([(7, "40.00")], "2027-01-07")


async def test_drafts_follow_an_edit_unless_a_person_has_changed_them(shop):
    made = await standing(shop, weekdays=["tue", "wed", "thu"])
    kept, edited, _ = await drafts(shop)
    await shop.edit(edited, lines=trays(3))
    saved = await save(shop.client, id=made["id"], lines=sold(12), weekdays=["tue", "fri"])
    assert await totals(shop) == [(5, "120.00"), (6, "30.00"), (8, "120.00")]
    assert [each["edited"] for each in saved["drafts"]] == [False, True, False]
    assert (await drafts(shop))[0]["id"] == kept["id"]


async def test_a_skip_removes_even_an_edited_draft_and_can_be_undone(shop):
    await standing(shop)
    await shop.edit((await drafts(shop))[0], lines=trays(3))
    await save(shop.client, customer="Hotel", skip=["2027-01-05"])
    assert await days(shop) == []
    await save(shop.client, customer="Hotel", unskip=["2027-01-05"])
    assert await totals(shop) == [(5, "100.00")]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"skip": ["2027-01-27"]}, "not one of its delivery days"),
        ({"skip": ["2026-12-29"]}, "is over"),
        ({"weekdays": [1]}, "weekdays"),
        ({"date_to": "2027-01-01"}, "must not be after"),
        ({"lines": sold(1.5)}, "must be whole"),
        ({"lines": sold(1000)}, "the order was for 10"),
    ],
)
async def test_a_bad_change_is_refused(shop, change, told):
    await standing(shop)
    assert told in (await refusal(save(shop.client, customer="Hotel", **change))).message
    assert await totals(shop) == [(5, "100.00")]


async def test_a_stale_version_is_refused(shop):
    path = f"/standing-orders/{(await standing(shop))['id']}"
    await shop.client.patch(path, version=1, every_weeks=2)
    assert (await refusal(shop.client.patch(path, version=1, paused=True))).code == "stale_version"


async def test_days_missed_while_paused_are_not_made_up(shop, set_clock):
    path = f"/standing-orders/{(await standing(shop))['id']}"
    assert (await shop.client.post(f"{path}/pause"))["drafts"] == []
    set_clock("2027-01-21T08:00Z")
    await shop.client.post(f"{path}/resume")
    assert await days(shop) == [26]
    await shop.client.delete(path)
    assert await days(shop) == []


async def test_it_starts_today_at_the_earliest_and_ends_on_its_last_day(shop):
    await standing(shop, weekdays=EVERY_DAY, date_from="2026-12-01", date_to="2027-01-05")
    assert await days(shop) == [4, 5]
    await save(
        shop.client,
        id=(await shop.client.get("/standing-orders"))["items"][0]["id"],
        clear=["date_to"],
    )
    assert await days(shop) == [*range(4, 12)]


async def test_each_draft_takes_the_price_of_its_date_even_one_set_later(shop):
    price = {"product": "Large eggs", "price": "9.57", "date_from": "2027-01-07"}
    await shop.client.write("save_prices", items=[price])
    await standing(shop, weekdays=["tue", "thu", "sat"])
    assert await totals(shop) == [(5, "100.00"), (7, "95.70"), (9, "95.70")]
    own = price | {"customer": "Hotel", "price": "7.40", "date_from": "2027-01-08"}
    await shop.client.write("save_prices", items=[own])
    assert await totals(shop) == [(5, "100.00"), (7, "95.70"), (9, "74.00")]


async def test_a_changed_product_rate_or_customer_does_not_wait_for_the_schedule(shop, server):
    async def after(tool, **item):
        await shop.client.write(tool, items=[item])
        await server.run_jobs()
        return await totals(shop)

    await standing(shop)
    await after("save_tax_rates", name="VAT", percent="10")
    large = {"name": "Large eggs", "price": "12", "tax_rate": "VAT"}
    assert await after("save_products", **large) == [(5, "132.00")]
    assert await after("save_tax_rates", name="VAT", percent="20") == [(5, "144.00")]
    assert await after("save_customers", name="Hotel", tax_exempt=True) == [(5, "120.00")]


async def test_only_a_manager_fixes_a_low_price_which_is_then_no_discount(shop):
    worker = await shop.staffed_by("worker")
    cheap = sold(10, unit_price="8.00")
    assert (await refusal(standing(worker, lines=cheap))).code == "forbidden"
    await standing(shop, weekdays=["mon"], lines=cheap)
    await save(worker.client, customer="Hotel", lines=sold(5, unit_price="8.00"))
    delivered = await worker.client.write("record_delivery", customer="Hotel")
    assert delivered["total"]["amount"] == "40.00"


async def test_the_same_standing_order_twice_is_held(shop):
    first = await standing(shop, every_weeks=2)
    held = await refusal(standing(shop, quantity=12))
    assert (held.code, held.body["existing_id"]) == ("possible_duplicate", first["id"])
    await standing(shop, every_weeks=2, date_from="2027-01-06")
    assert "several" in (await refusal(save(shop.client, customer="Hotel", paused=True))).message


async def test_an_order_already_taken_for_its_day_is_not_drafted_again(shop, hotel):
    await shop.sell(hotel, lines=trays(10))
    await standing(shop, weekdays=["mon"])
    assert await days(shop) == [11]


async def test_what_is_archived_is_left_out_until_it_is_back(shop, hotel, wait_until):
    cafe = await shop.customer("Cafe")
    await standing(shop, lines=[*sold(10), *sold(1, "Goods", unit_price="5")])
    await standing(shop, "Cafe", ["wed"], lines=sold(1, "Goods", unit_price="7"))
    moved = [f"/products/{shop.product['id']}", f"/customers/{cafe}"]
    for path in moved:
        await shop.client.post(f"{path}/archive")
    await wait_until(4)
    assert await totals(shop) == [(5, "5.00")]
    assert "left off the standing orders of Hotel" in str(await shop.client.tool("read_today"))
    for path in moved:
        await shop.client.post(f"{path}/activate")
    await wait_until(4)
    assert await totals(shop) == [(5, "105.00"), (6, "7.00")]


async def test_a_merge_takes_the_standing_order_along(shop, wait_until):
    await shop.customer("Grand")
    await standing(shop)
    await shop.client.write("merge_customers", keep="Grand", merge="Hotel")
    await wait_until(5)
    assert [each["customer"] for each in await drafts(shop)] == ["Grand", "Grand"]
    assert column(await shop.client.tool("list_standing_orders"), "customer") == ["Grand"]


async def test_the_forecast_takes_off_drafted_and_undrafted_days_once_each(shop):
    await standing(shop, skip=["2027-01-19"])
    forecast = await shop.client.tool("read_forecast", date_to="2027-01-26", grade="Large")
    (large,) = forecast["grades"]
    assert (large["promised"], large["free_to_promise"]) == (900, 2100)
