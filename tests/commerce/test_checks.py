import pytest

from cluckwork.oversight.verification import verify
from tests.support.shop import Shop

DAMAGE = {
    "UPDATE balances SET paid_minor = paid_minor + 1": "The balance of Maria",
    "UPDATE balances SET confirmed_orders = 7": "The balance of Maria",
    "DELETE FROM balances": "The balance of Maria",
    "UPDATE payments SET amount_minor = amount_minor + 1": "The balance of Maria",
    "UPDATE orders SET open_minor = 1": "What is outstanding on SO-",
    "UPDATE allocations SET voided = true": "What is outstanding on SO-",
    "UPDATE payments SET unapplied_minor = 0": "differs from its allocations",
    "DELETE FROM allocations": "differs from its allocations",
    "UPDATE allocations SET due_date = due_date + 1": "dates or customer",
    "UPDATE allocations SET payment_date = payment_date - 1": "dates or customer",
    "UPDATE payment_totals SET amount_minor = 1": "all-time total for cash",
}


@pytest.mark.parametrize(("damage", "finding"), DAMAGE.items())
async def test_damage_to_a_maintained_figure_is_found(farm, server, damage, finding):
    shop = await Shop.open(farm)
    maria = await shop.customer("Maria")
    await shop.sell(maria, "100")
    await shop.deposit(maria, "130")
    await shop.refund(maria, "10")
    assert await verify(farm.ctx) == []

    async with server.db.across_farms() as connection:
        await connection.execute(f"{damage} WHERE farm_id = :id", id=farm.ctx.farm.id)
    assert finding in " ".join(await verify(farm.ctx))


async def test_money_on_the_wrong_order_for_its_date_is_found(farm, server):
    shop = await Shop.open(farm)
    maria = await shop.customer("Maria")
    await shop.sell(maria, "100", order_date=farm.day(-9))
    await shop.pay(maria, "100", payment_date=farm.day(-5))
    async with server.db.across_farms() as connection:
        late = "UPDATE allocations SET counts_from = counts_from + 1 WHERE farm_id = :id"
        await connection.execute(late, id=farm.ctx.farm.id)
    (finding,) = await verify(farm.ctx)
    assert "is not allocated as its dates require" in finding
