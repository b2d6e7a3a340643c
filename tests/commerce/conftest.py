import pytest

from tests.support.shop import Shop, differences


@pytest.fixture
async def shop(farm):
    """Whatever a test does to it, its maintained figures must still match its records."""
    yield await Shop.open(farm)
    assert await differences(farm.ctx) == []


@pytest.fixture
async def maria(shop):
    return await shop.customer("Maria")
