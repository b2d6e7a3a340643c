import pytest

from cluckwork.oversight.verification import verify
from tests.costs.office import Office


@pytest.fixture
async def office(farm):
    """Whatever a test does to it, its maintained figures must still match its records."""
    yield await Office.open(farm)
    assert await verify(farm.ctx) == []
