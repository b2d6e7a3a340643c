import pytest

from tests.production.steps import differences, open_shop, place


@pytest.fixture
async def house(farm):
    """A flock of 1,000 birds, on a farm whose figures must add up when the test ends."""
    yield await place(farm)
    assert await differences(farm) == []


@pytest.fixture
async def shop(farm):
    await open_shop(farm)
