import asyncio

import pytest

from cluckwork.core.transaction import transaction
from tests.deliveries.support import days, standing
from tests.support.farm import Refused, refusal
from tests.support.shop import amount, amounts, column, differences, every_item, sold, trays

CASH = {"amount": "50", "method": "cash"}


@pytest.fixture
async def worker(shop):
    return await shop.farm.client("worker")


@pytest.fixture
async def draft(shop, bakery):
    return await shop.draft(bakery, lines=trays(10))


async def crates(shop):
    held = await shop.client.get("/crates")
    return {each["customer"]: each["crates"] for each in held["items"]}


async def test_a_round_is_in_stop_order_with_its_load_and_shortage(shop, hotel, draft, worker):
    await standing(shop, weekdays=["mon"], quantity=60)
    await shop.draft(await shop.customer("Abel"), lines=trays(1))
    await shop.draft(await shop.customer("Zoe", route="East"), lines=trays(35))
    await shop.draft(hotel, lines=trays(1), order_date="2027-01-03")
    stops = await every_item(worker.tool, "read_deliveries", limit=1)
    assert [each["customer"] for each in stops] == ["Zoe", "Bakery", "Hotel", "Abel"]

    north = await worker.tool("read_deliveries", route="NORTH", limit=1)
    assert north["load"] == [
        {"product": "Large eggs", "quantity": 70, "unit": "tray", "eggs": 2100}
    ]
    assert north["shortages"] == [
        {"grade": "Large", "needed": 3180, "available": 3000, "short": 180}
    ]
    assert (north["stops"], north["late"]) == (2, 1)
    assert column(await worker.tool("read_deliveries", late=True), "order_date") == ["2027-01-03"]
    assert "East" in (await refusal(worker.tool("read_deliveries", route="Nroth"))).message

    today = str(await worker.tool("read_today"))
    for told in ("4 deliveries are due today", "1 delivery is late", "short of eggs: 180 Large"):
        assert told in today


async def test_eight_of_ten_trays_fifty_in_cash_and_four_crates(shop, bakery, worker):
    await shop.draft(bakery, lines=trays(1))
    await worker.write("record_delivery", customer="Bakery", crates_out=10)
    await standing(shop, "Bakery", ["mon"])
    done = await worker.write(
        "record_delivery", customer="Bakery", lines=sold(8), payment=CASH, crates_back=4
    )
    assert (amounts(done, "total", "collected"), done["crates_held"]) == (["80.00", "50.00"], 6)
    assert (await shop.owed_by(bakery), await shop.in_stock()) == ("40.00", 91 * 30)
    assert (await worker.tool("read_deliveries", customer="Bakery"))["crates_held"] == 6


async def test_a_surplus_becomes_credit_and_a_worker_learns_nothing(shop, hotel, bakery, worker):
    await shop.sell(hotel, "999")
    replies = []
    for customer in (hotel, bakery):
        order = await shop.draft(customer, lines=trays(2))
        reply = await worker.post("/deliveries", order_id=order["id"], payment=CASH)
        naming = ("id", "reference", "invoice_number", "customer", "customer_id")
        replies.append({name: value for name, value in reply.items() if name not in naming})
    assert replies[0] == replies[1]
    assert (replies[0]["outstanding"], replies[0]["payment"]) == (None, None)
    assert (await shop.owed_by(hotel), await shop.owed_by(bakery)) == ("969.00", "-30.00")


async def test_lines_keep_the_drafts_unit_and_price_and_may_be_zero(shop, bakery, worker):
    lines = [*trays(6, unit="dozen", unit_price="5.00"), *trays(1, "Goods", unit_price="3")]
    order = await shop.draft(bakery, lines=lines)
    nothing = worker.write("record_delivery", order=order["id"], lines=sold(0))
    assert (await refusal(nothing)).code == "nothing_delivered"
    handed = [*sold(4), *sold(0, "Goods")]
    done = await worker.write("record_delivery", order=order["reference"], lines=handed)
    assert (amount(done, "total"), await shop.in_stock()) == ("20.00", 3000 - 48)


async def test_a_discount_gets_its_reason_on_the_draft(shop, bakery, worker):
    order = await shop.draft(bakery, lines=trays(10, unit_price="9.00"))
    refused = await refusal(worker.write("record_delivery", order=order["id"]))
    assert "Edit the draft" in refused.message
    await worker.write("update_sales_order", id=order["id"], version=1, discount_reason="volume")
    assert amount(await worker.write("record_delivery", order=order["id"]), "total") == "90.00"


async def test_said_twice_it_is_recorded_once(shop, bakery, draft, worker):
    await shop.draft(bakery, lines=trays(1), order_date="2027-01-03")
    calls = [worker.write("record_delivery", order=draft["id"], payment=CASH) for _ in range(2)]
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert [each.code for each in outcomes if isinstance(each, Refused)] == ["invalid_transition"]
    again = await refusal(worker.write("record_delivery", customer="Bakery", payment=CASH))
    assert (again.code, await shop.owed_by(bakery)) == ("already_delivered", "50.00")


async def test_a_standing_delivery_recorded_late_keeps_its_day(shop, hotel, worker, set_clock):
    await standing(shop, weekdays=["tue", "fri"])
    set_clock("2027-01-07T08:00Z")
    done = await worker.write("record_delivery", customer="Hotel", payment=CASH)
    (payment,) = (await shop.client.get("/payments"))["items"]
    assert (done["order_date"], payment["payment_date"]) == ("2027-01-05", "2027-01-05")
    assert (
        await refusal(worker.write("record_delivery", customer="Hotel"))
    ).code == "already_delivered"
    assert await days(shop) == [8]


@pytest.mark.parametrize(
    "slip", [{"lines": sold(80)}, {"payment": {"amount": "5000"}}, {"crates_back": 400}]
)
async def test_far_too_much_is_held(shop, draft, worker, slip):
    held = await refusal(worker.write("record_delivery", order=draft["id"], **slip))
    assert (held.code, await days(shop)) == ("unusual", [4])
    await worker.write("record_delivery", order=draft["id"], allow_unusual=True, **slip)
    assert await days(shop) == []


async def test_a_delivery_is_no_way_round_a_credit_limit(shop, worker):
    order = await shop.draft(await shop.customer("Tight", credit_limit="20"), lines=trays(10))
    refused = await refusal(worker.write("record_delivery", order=order["id"], payment=CASH))
    assert (refused.code, (await shop.client.get("/payments"))["items"]) == ("manager_required", [])
    await worker.write("record_delivery", order=order["id"], payment={"method": "cash"})


async def test_a_void_puts_the_crates_right_and_its_money_is_not_taken_twice(
    shop, bakery, draft, worker
):
    await worker.write("record_delivery", order=draft["id"], payment=CASH, crates_out=9)
    await worker.post(f"/sales/{draft['id']}/void", reason="It was eight")
    assert (await crates(shop), await shop.in_stock()) == ({}, 3000)
    await shop.draft(bakery, lines=trays(8))
    held = await refusal(worker.write("record_delivery", customer="Bakery", payment=CASH))
    assert "leave the payment out" in held.message
    await worker.write("record_delivery", customer="Bakery", crates_out=8)
    assert (await crates(shop), await shop.owed_by(bakery)) == ({"Bakery": 8}, "30.00")


async def test_crates_follow_a_count_a_correction_and_a_merge(shop, hotel, bakery, draft, worker):
    await shop.customer("Cafe")
    await worker.write("record_delivery", order=draft["id"], crates_back=4, crates_held=7)
    await shop.draft(hotel, lines=trays(1))
    await worker.write("record_delivery", customer="Hotel", crates_out=2)
    await shop.client.write("correct_sale", id=draft["id"], customer="Cafe", reason="Next door")
    assert await crates(shop) == {"Cafe": 7, "Hotel": 2}
    await shop.client.write("merge_customers", keep="Hotel", merge="Cafe")
    assert await crates(shop) == {"Hotel": 9}
    await shop.move(draft, "void", reason="Never happened")
    assert await crates(shop) == {"Hotel": 2}


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ("crate_counts SET crates = crates {} 1", "The crates held by Bakery"),
        ("standing_drafts SET day = day {} 1", "the standing order that drafted it"),
    ],
)
async def test_verify_finds_what_was_tampered_with(shop, hotel, draft, worker, change, found):
    await standing(shop)
    await worker.write("record_delivery", order=draft["id"], crates_out=3)
    findings = []
    for sign in "+-":
        async with transaction(shop.farm.ctx) as tx:
            await tx.execute(f"UPDATE {change.format(sign)} WHERE farm_id = :farm")
        findings += await differences(shop.farm.ctx)
    (finding,) = findings
    assert found in finding
