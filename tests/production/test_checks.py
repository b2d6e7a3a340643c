import pytest

from cluckwork.core.transaction import transaction
from tests.production.steps import change, differences, lay, place, sell


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        ("egg_lots SET quantity = 91", "holds 91 eggs, but its movements come to 90"),
        ("egg_lots SET withheld = true", "withdrawals say otherwise"),
        ("stock_levels SET withheld = 4", "Grade Large shows 90 eggs available and 4 withheld"),
        ("entry_grades SET quantity = 99", "graded 99 eggs"),
        ("order_lines SET eggs = 11", "sold 11 eggs"),
        ("daily_entries SET total_eggs = 99", "laid 99 eggs, but its ungraded, graded and lost"),
        ("stock_events SET eggs = eggs + 1", "is a sale of 11 eggs, but its movements come to -10"),
        ("stock_events SET counted = counted + 1", "counted 91 eggs"),
        (
            "stock_events SET day = day + CAST(kind = 'sale' AS int)",
            "the book has 100 at that point",
        ),
        ("flocks SET live_birds = 1000", "shows 1000 live birds, but its records come to 998"),
        ("daily_entries SET opening_birds = 998", "with 998 birds, but its records come to 1000"),
    ],
)
async def test_a_damaged_figure_is_found(farm, shop, damage, told):
    await lay(farm, await place(farm), 100, deaths=2)
    await sell(farm, 10)
    await change(farm, "recount", 90)
    assert await differences(farm) == []

    async with transaction(farm.ctx) as tx:
        await tx.execute(f"UPDATE {damage} WHERE farm_id = :farm")
    assert told in " ".join(await differences(farm))


async def test_a_lot_that_was_below_zero_on_an_earlier_day_is_found(farm, shop):
    await lay(farm, await place(farm), 100)
    await sell(farm, 10)
    async with farm.server.db.across_farms() as postgres:
        await postgres.execute(
            "UPDATE stock_movements SET movement_date = movement_date - 1"
            " WHERE farm_id = :id AND kind = 'sale'",
            id=farm.ctx.farm.id,
        )
    assert f"fewer than no eggs on {farm.day(-1)}: -10" in " ".join(await differences(farm))
