import pytest

from tests.support.shop import Shop, differences


@pytest.fixture
async def shop(new_farm, set_clock):
    """On Monday 4 January 2027, with 100 trays at 10.00. Its books must still add up afterwards."""
    set_clock("2027-01-04T08:00Z")
    shop = await Shop.open(await new_farm())
    shop.product = await shop.eggs(laid_on="2027-01-03")
    yield shop
    assert await differences(shop.farm.ctx) == []


@pytest.fixture
async def hotel(shop):
    return await shop.customer("Hotel", route="North", stop=2)


@pytest.fixture
async def bakery(shop):
    return await shop.customer("Bakery", route="north", stop=1)
