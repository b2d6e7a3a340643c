"""The same dated records, typed in any order and among mistakes, give the same books."""

import random

import pytest

from cluckwork.oversight.verification import verify
from tests.commerce.model import NEVER, Book, Record
from tests.commerce.reports import reports_through
from tests.commerce.test_against_model import text
from tests.support.farm import Refused
from tests.support.shop import Shop, amounts

DAYS = [-95, -62, -61, -31, -5, -1]


def a_history(luck):
    """What happened to Maria, day by day. Each record was possible on its own day."""
    book = Book()
    for day in DAYS:
        for _ in range(luck.randint(1, 2)):
            due = day + luck.choice([0, 0, 30])
            book.add(Record("order", "Maria", day, luck.choice([100, 200, 300]), due))
        for _ in range(luck.randint(0, 3)):
            about = luck.choice([None, luck.choice(book.live("Maria", "order"))])
            book.add(Record("payment", "Maria", day, luck.choice([100, 150, 400]), about=about))
        if luck.random() < 0.3:
            book.add(Record("credit_note", "Maria", day, 50))
        standing = [each for each in book.live("Maria", "payment") if each.returned == NEVER]
        if standing and luck.random() < 0.4:
            luck.choice(standing).returned = day
        if book.owed("Maria", day) <= -50:
            book.add(Record("refund", "Maria", day, 50, day))
    return book


async def type_in(farm, steps, luck=None):
    """A step that cannot be typed yet, such as a payment for a later order, waits its turn."""
    shop, ids = await Shop.open(farm), {}
    maria = await shop.customer("Maria")

    async def enter(record):
        amount, day = text(record.amount), farm.day(record.day)
        if record.kind == "order":
            return await shop.sell(maria, amount, order_date=day, due_date=farm.day(record.due))
        if record.about:
            keep = {"keep_surplus_as_credit": True}
            return await shop.pay_order(ids[record.about], amount, payment_date=day, **keep)
        write = {"payment": shop.deposit, "credit_note": shop.credit, "refund": shop.refund}
        return await write[record.kind](maria, amount, payment_date=day)

    for _ in range(len(steps) ** 2):
        if not steps:
            break
        record, returning = step = steps.pop(0)
        try:
            if returning:
                path = f"/payments/{ids[record]['id']}/return"
                await farm.owner.post(path, date=farm.day(record.returned))
            else:
                ids[record] = await enter(record)
        except KeyError:
            steps.append(step)
        except Refused as refused:
            assert refused.code == "refund_exceeds_credit"
            steps.append(step)
        if luck and luck.random() < 0.2:
            slip = await shop.sell(maria, "7", order_date=farm.day(luck.choice(DAYS)))
            await shop.move(slip, "void", reason="A slip", keep_payments_as_credit=True)
    assert not steps
    assert await verify(farm.ctx) == []
    return await reports_through(farm, ["Maria"], [*DAYS, -40, 0])


@pytest.mark.parametrize("seed", range(5))
async def test_shuffling_the_entries_changes_no_report_of_any_day(new_farm, seed):
    luck = random.Random(seed)
    records = a_history(luck).records
    steps = [(each, False) for each in records]
    steps += [(each, True) for each in records if each.returned != NEVER]
    in_order = await type_in(await new_farm(), list(steps))
    luck.shuffle(steps)
    assert await type_in(await new_farm(), steps, luck) == in_order


async def test_an_earlier_payment_entered_later_pays_the_earlier_order(shop, maria):
    day = shop.farm.day
    for ago in (100, 20):
        await shop.sell(maria, "100", order_date=day(-ago))
    for ago in (5, 90):
        await shop.pay(maria, "100", payment_date=day(-ago))
    aging = await shop.client.get("/reports/aging", as_of=day(-40))
    assert (aging["items"], amounts(aging["totals"], "overdue", "credit")) == ([], ["0.00"] * 2)


async def test_money_that_names_an_order_stays_with_it(shop, maria):
    day = shop.farm.day
    old, new = [await shop.sell(maria, "100", order_date=day(-ago)) for ago in (50, 40)]
    named = await shop.pay_order(old, "100", payment_date=day(-5))
    unnamed = await shop.pay(maria, "60", payment_date=day(-30))
    for order, payment in ((old, named), (new, unnamed)):
        (applied,) = (await shop.client.get(f"/sales/{order['id']}/payments"))["items"]
        assert applied["id"] == payment["id"]
    assert await shop.open_on(old, new) == ["0.00", "40.00"]
