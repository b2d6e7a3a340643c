"""Writes that meet. A deadlock would show as `unavailable`, and `house` checks the books after."""

from uuid import UUID

import pytest

from cluckwork.core import named
from cluckwork.core.transaction import transaction
from cluckwork.production import withdrawals
from cluckwork.production.flocks import flocks
from cluckwork.production.stock import drawing
from tests.production.steps import (
    correct,
    graded,
    lay,
    live_birds,
    place,
    sell,
    stock,
    void,
    withdraw,
)
from tests.support.races import race, until_blocked
from tests.transfer.books import load


async def buyers(farm, count):
    """A customer for each order, or the orders would queue on one balance and never meet."""
    return [(await farm.owner.post("/customers", name=f"Shop {n}"))["id"] for n in range(count)]


async def test_twenty_orders_racing_for_stock_that_covers_ten_confirm_ten(farm, house, shop):
    for days_ago in range(4):
        await lay(farm, house, 25, days_ago)
    orders = [sell(farm, 10, customer) for customer in await buyers(farm, 20)]

    assert await race(*orders) == {"done": 10, "insufficient_stock": 10}
    assert await stock(farm) == (0, 0)


async def test_orders_voids_corrections_and_withdrawals_never_deadlock(farm, house, shop):
    houses = [house, await place(farm, "House 2")]
    both = graded(500) + graded(500, "Small")
    entries = [await lay(farm, f, 0, ago, grades=both) for f in houses for ago in (4, 3, 2, 1)]
    customers = await buyers(farm, 20)
    mixes = [{"Large": 7, "Small": 5}, {"Small": 7, "Large": 5}]
    sold = [await sell(farm, mixes[n % 2], customers[n]) for n in range(8)]

    calls = []
    for n, customer in enumerate(customers):
        calls.append(sell(farm, mixes[n % 2], customer))
        if n < 8:
            regraded = graded(490, "Small") + graded(490) + graded(20, "Jumbo")
            calls += [void(farm, "/sales", sold[n]), correct(farm, entries[n], grades=regraded)]
            calls.append(withdraw(farm, houses[n % 2], -4, -4 + n // 4))
            calls.append(lay(farm, houses[n % 2], 0, grades=both[:: 1 - 2 * (n % 2)], mode="add"))

    assert await race(*calls) == {"done": 52}
    assert sum(await stock(farm)) == 8 * 490 + 8 * 500 - 120


async def test_a_withdrawal_racing_a_submit_leaves_no_sellable_egg(farm, house):
    calls = []
    for n in range(12):
        draft = await lay(farm, house, 10, n, submit=False)
        pair = [
            farm.owner.post(f"/daily-entries/{draft['id']}/submit"),
            withdraw(farm, house, -n, -n),
        ]
        calls += pair[:: 1 - 2 * (n % 2)]

    assert await race(*calls) == {"done": 24}
    assert await stock(farm) == (0, 120)


async def during_a_withdrawal(farm, flock, call):
    """The outcome of a call that is made before a withdrawal of yesterday and today commits."""
    async with transaction(farm.ctx) as tx:
        days = withdrawals.NewWithdrawal(date_from=farm.day(-1), date_to=farm.day())
        await withdrawals.add(tx, UUID(flock["id"]), days)
        task = await until_blocked(tx, call)
    (outcome,) = await race(task)
    return outcome


async def test_a_submit_waits_for_a_withdrawal(farm, house):
    assert await during_a_withdrawal(farm, house, lay(farm, house, 5)) == "done"
    assert await stock(farm) == (0, 5)


async def test_a_sale_waits_for_a_withdrawal(farm, house, shop):
    await lay(farm, house, 10)
    assert await during_a_withdrawal(farm, house, sell(farm, 1)) == "insufficient_stock"


async def test_a_void_waits_for_a_withdrawal(farm, house, shop):
    await lay(farm, house, 10)
    order = await sell(farm, 4)
    assert await during_a_withdrawal(farm, house, void(farm, "/sales", order)) == "done"
    assert await stock(farm) == (0, 10)


async def test_a_withdrawal_counts_the_eggs_of_a_void_that_it_waited_for(farm, shop):
    flock = await place(farm)
    await lay(farm, flock, 10)
    order = await sell(farm, 4)
    async with transaction(farm.ctx) as tx:
        await drawing.put_back(tx, UUID(order["id"]))
        task = await until_blocked(tx, withdraw(farm, flock))
    assert ((await task)["eggs_withheld"], await stock(farm)) == (10, (0, 10))


async def test_racing_first_entries_make_one_and_racing_collections_all_count(farm, house):
    assert await race(*[lay(farm, house, 10) for _ in range(6)]) == {
        "done": 1,
        "entry_exists": 5,
    }
    assert await race(*[lay(farm, house, 1, deaths=1, mode="add") for _ in range(8)]) == {"done": 8}
    assert (await stock(farm), await live_birds(farm, house)) == ((18, 0), 992)


REQUIRED_FIELDS = {
    "flocks": {"placement_date": "2020-01-01", "initial_count": 10},
    "products": {},
    "grades": {},
    "units": {"eggs": 6},
}


async def saved_between(farm, save, records, hold):
    """The outcome of a batch that meets a write which holds its last record, then its first."""
    async with transaction(farm.ctx) as tx:
        await hold(tx, UUID(records[-1]["id"]))
        task = await until_blocked(tx, save)
        await hold(tx, UUID(records[0]["id"]))
    (outcome,) = await race(task)
    return outcome


@pytest.mark.parametrize("key", ["id", "name"])
async def test_saving_flocks_never_deadlocks_with_a_write_to_several(farm, house, key):
    records = [await place(farm, "House 2"), house]
    items = [{key: each[key], "breed": "Leghorn"} for each in records]
    save = farm.owner.write("save_flocks", items=items)
    assert await saved_between(farm, save, records, flocks.lock) == "done"


def referring_to(table):
    """What a foreign key does when a line is stored."""
    return lambda tx, id: tx.execute(f"SELECT FROM {table} WHERE id = :id FOR KEY SHARE", id=id)


@pytest.mark.parametrize("table", REQUIRED_FIELDS)
async def test_renaming_a_batch_never_deadlocks_with_a_write_that_uses_it(farm, table):
    records = [await farm.owner.post(f"/{table}", name=n, **REQUIRED_FIELDS[table]) for n in "AB"]
    items = [{"id": each["id"], "name": f"New {each['name']}"} for each in records]
    save = farm.owner.write(f"save_{table}", items=items)
    assert await saved_between(farm, save, records, referring_to(table)) == "done"


async def test_an_import_that_renames_products_never_deadlocks_with_a_sale(farm):
    records = [await farm.owner.post("/products", name=name) for name in "AB"]
    rows = "".join(f"{each['id']},New {each['name']}\n" for each in records)
    save = load(farm, "products", f"id,name\n{rows}")
    assert await saved_between(farm, save, records, referring_to("products")) == "done"


async def test_an_import_that_renames_no_product_does_not_wait_for_a_sale(farm):
    product = await farm.owner.post("/products", name="A")
    async with transaction(farm.ctx) as tx:
        await referring_to("products")(tx, UUID(product["id"]))
        task = await until_blocked(tx, load(farm, "products", "name,price\nA,5\n"))
        waited = not task.done()
    assert (await race(task), waited) == ({"done": 1}, False)


async def test_a_batch_that_cannot_get_its_locks_gives_up_and_saves_nothing(
    farm, house, monkeypatch
):
    monkeypatch.setattr(named, "_LOCK_ROUNDS", 1)
    records = [await place(farm, "House 2"), house]
    items = [{"id": each["id"], "breed": "Leghorn"} for each in records]
    save = farm.owner.write("save_flocks", items=items)
    async with transaction(farm.ctx) as tx:
        await flocks.lock(tx, UUID(house["id"]))
        task = await until_blocked(tx, save)
    assert await race(task) == {"unavailable": 1}
    assert {each["breed"] for each in (await farm.owner.get("/flocks"))["items"]} == {None}
