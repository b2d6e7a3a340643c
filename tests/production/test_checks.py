import pytest

from cluckwork.core.transaction import transaction
from tests.production.steps import differences, lay, place, sell


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        ("egg_lots SET quantity = 91", "holds 91 eggs, but its movements come to 90"),
        ("egg_lots SET withheld = true", "withdrawals say otherwise"),
        ("stock_levels SET withheld = 4", "Grade Large shows 90 eggs available and 4 withheld"),
        ("entry_grades SET quantity = 99", "graded 99 eggs"),
        ("order_lines SET eggs = 11", "sold 11 eggs"),
        ("flocks SET live_birds = 1000", "shows 1000 live birds, but its records come to 998"),
        ("daily_entries SET opening_birds = 998", "with 998 birds, but its records come to 1000"),
    ],
)
async def test_a_damaged_figure_is_found(farm, shop, damage, told):
    await lay(farm, await place(farm), 100, deaths=2)
    await sell(farm, 10)
    assert await differences(farm) == []

    async with transaction(farm.ctx) as tx:
        await tx.execute(f"UPDATE {damage} WHERE farm_id = :farm")
    assert told in " ".join(await differences(farm))
