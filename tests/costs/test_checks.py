"""`verify` finds each maintained figure when it is wrong, and none in a random book."""

import asyncio
import random
from decimal import Decimal

import pytest

from cluckwork.core.transaction import transaction
from cluckwork.costs import checks
from tests.costs.office import Office, amount


@pytest.fixture(scope="module")
async def books(new_farm):
    office = await Office.open(await new_farm())
    await office.buy(100, "50", -2, supplier="Valley Mill")
    await office.lay(12, feed=[{"supply_id": "Mash", "quantity": 10}])
    await office.spend("9", paid_by="cash")
    await office.pay("20")
    await office.sell("5", 0, "cash")
    return office


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE suppliers SET owed_minor = 1", "owed to Valley Mill"),
        ("UPDATE expenses SET open_minor = 1 WHERE paid_by IS NULL", "outstanding on bill"),
        ("UPDATE expenses SET open_minor = 1 WHERE paid_by = 'cash'", "no standing bill"),
        ("UPDATE expense_parts SET cost_minor = 1", "monthly parts"),
        ("UPDATE supply_draws SET cost_minor = 1", "What Mash cost"),
        ("UPDATE supply_lots SET left_minor = 1", "What Mash cost"),
        ("UPDATE supply_uses SET uncovered = 1", "What Mash cost"),
        ("UPDATE supply_uses SET use_date = use_date - 1", "feed of daily entry"),
        ("DELETE FROM account_movements WHERE kind = 'payment'", "what it moved"),
        ("UPDATE account_days SET net_minor = 1", "total of Cash box"),
    ],
)
async def test_damage_is_found(books, damage, finding):
    async with transaction(books.farm.ctx.attempting(dry_run=True)) as tx:
        assert await checks.differences(tx) == []
        await tx.execute(damage)
        assert finding in " ".join(await checks.differences(tx))


@pytest.mark.parametrize("seed", range(2))
async def test_a_random_book_written_by_racing_callers_adds_up(office, seed):
    chance, made = random.Random(seed), []

    async def step():
        days, quantity, cost = (
            -chance.randrange(9),
            chance.randrange(1, 900) / 8,
            f"{chance.randrange(1, 9999) / 100:.2f}",
        )
        path, write = chance.choice(
            [
                ("expenses", lambda: office.buy(quantity, cost, days, supplier="Valley Mill")),
                ("supply-uses", lambda: office.use(quantity, days)),
                ("supplier-payments", lambda: office.pay(cost, days, keep_surplus_as_credit=True)),
            ]
        )
        if made and chance.random() < 0.2:
            await office.void(*made.pop(chance.randrange(len(made))))
        else:
            made.append((path, await write()))

    for _ in range(15):
        await asyncio.gather(*[step() for _ in range(4)])
    bought = (await office.owner.tool("list_expenses"))["totals"]["amount"]
    used, left = await office.costs(), amount((await office.store())["value"])
    assert Decimal(used) + Decimal(left) == Decimal(amount(bought)) > 0
