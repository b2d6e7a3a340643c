"""Calls made at once. A deadlock would show as the outcome `unavailable`."""

import asyncio
from collections import Counter

from cluckwork.commerce import ledger
from cluckwork.commerce.orders import posting
from tests.support.races import outcome, race
from tests.support.shop import amount, trays

WAITING = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


async def test_one_key_sent_fifty_times_at_once_makes_one_payment(shop, maria):
    await shop.sell(maria, "1000")
    payment = {"customer": "Maria", "amount": "10", "method": "cash", "idempotency_key": "once"}
    replies = await asyncio.gather(
        *[shop.client.tool("record_payment", **payment) for _ in range(50)]
    )
    assert Counter(reply["replayed"] for reply in replies) == {False: 1, True: 49}
    (stored,) = (await shop.client.get("/payments"))["items"]
    assert {reply["id"] for reply in replies} == {stored["id"]}


async def test_twenty_payments_of_ten_against_a_hundred_make_exactly_ten(shop, maria):
    order = await shop.sell(maria, "100")
    payment = {"order": order["id"], "amount": "10", "method": "cash", "allow_duplicate": True}
    outcomes = await race(*[shop.client.write("record_payment", **payment) for _ in range(20)])
    assert outcomes == {"done": 10, "overpayment": 10}
    assert await shop.open_on(order) == ["0.00"]


async def test_racing_retries_under_fresh_keys_make_one_payment(shop, maria):
    await shop.sell(maria, "100")
    payment = {"customer": "Maria", "amount": "10", "method": "cash"}
    outcomes = await race(*[shop.client.write("record_payment", **payment) for _ in range(8)])
    assert outcomes == {"done": 1, "possible_duplicate": 7}


async def test_racing_sales_share_one_credit_limit(shop):
    ben, sales = await shop.customer("Ben", credit_limit="30"), await shop.staffed_by("sales")
    outcomes = await race(*[sales.sell(ben, "10") for _ in range(8)])
    assert outcomes == {"done": 3, "credit_limit_exceeded": 5}


async def test_racing_refunds_and_voids_pay_credit_out_once(shop, maria):
    payment = await shop.deposit(maria, "10")
    calls = [shop.refund(maria, "10") for _ in range(4)]
    outcomes = await race(*calls, *[shop.void_payment(payment) for _ in range(4)])
    assert (outcomes["done"], await shop.owed_by(maria)) == (1, "0.00")


async def test_a_draft_is_confirmed_once(shop, maria):
    await shop.eggs()
    draft = await shop.draft(maria, lines=trays(1))
    outcomes = await race(*[shop.move(draft, "confirm") for _ in range(8)])
    assert outcomes == {"done": 1, "invalid_transition": 7}
    assert (await shop.owed_by(maria), await shop.in_stock()) == ("10.00", 2970)


async def test_of_racing_edits_one_wins(shop, maria):
    draft = await shop.draft(maria, "1")
    outcomes = await race(*[shop.edit(draft, note=str(n)) for n in range(8)])
    assert outcomes == {"done": 1, "stale_version": 7}


async def test_a_payment_and_a_void_of_its_order_do_not_both_succeed(shop, maria):
    for _ in range(5):
        order = await shop.sell(maria, "10")
        outcomes = await race(shop.pay_order(order, "10"), shop.move(order, "void", reason="Wrong"))
        assert outcomes in ({"done": 1, "has_payments": 1}, {"done": 1, "not_confirmed": 1})


async def test_confirming_editing_paying_and_voiding_at_once_never_deadlock(shop):
    await shop.eggs()
    await shop.eggs("Small")
    buyers = [await shop.customer(name) for name in "ABC"]
    outcomes = Counter()
    for _ in range(4):
        calls = []
        for turn, buyer in enumerate(buyers):
            lines = (trays(1) + trays(1, "Small eggs"))[:: (-1) ** turn]
            draft, sold = await shop.draft(buyer, lines=lines), await shop.sell(buyer, lines=lines)
            paid = await shop.deposit(buyer, "5")
            calls += [
                shop.edit(draft, customer_id=buyers[turn - 1], lines=lines[::-1]),
                shop.edit(draft, customer_id=buyers[turn - 2]),
                shop.move(draft, "confirm"),
                shop.deposit(buyer, "7"),
                shop.move(sold, "void", reason="Wrong", keep_payments_as_credit=True),
                shop.void_payment(paid),
            ]
        outcomes += await race(*calls)

    assert outcomes.keys() <= {"done", "stale_version", "not_a_draft"}
    confirmed = (await shop.client.get("/sales", status="confirmed"))["items"]
    assert await shop.in_stock() == 3000 - 30 * len(confirmed)
    owed = (await shop.client.get("/reports/aging"))["totals"]
    assert amount(owed, "outstanding") == f"{20 * len(confirmed) - 7 * 12}.00"


async def test_deleting_a_customer_waits_for_their_first_sale(shop, maria, server, monkeypatch):
    locked, real_lock = asyncio.Event(), ledger.lock

    async def lock(*arguments):
        account = await real_lock(*arguments)
        locked.set()
        return account

    async def insert_once_the_delete_waits(*arguments, real_insert=posting.post):
        while not (await server.db.look_up(WAITING))[0]:
            continue
        return await real_insert(*arguments)

    monkeypatch.setattr(ledger, "lock", lock)
    monkeypatch.setattr(posting, "post", insert_once_the_delete_waits)
    selling = asyncio.create_task(outcome(shop.sell(maria, "10")))
    await locked.wait()
    assert await outcome(shop.client.delete(f"/customers/{maria}")) == "in_use"
    assert await selling == "done"
