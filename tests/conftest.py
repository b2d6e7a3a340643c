"""Tests share one database and one server. They commit for real, each on a farm of its own."""

from datetime import datetime
from functools import partial

import pytest

from cluckwork.core import clock
from cluckwork.db.migrate import migrate
from tests.support.database import empty_database, postgres_server
from tests.support.farm import Farm
from tests.support.server import serving

pytest_plugins = ["tests.support.browser", "tests.support.mail", "tests.support.node"]


@pytest.fixture(scope="session")
def postgres_url():
    with postgres_server() as url:
        yield url


@pytest.fixture(scope="session")
async def database_url(postgres_url):
    async with empty_database(postgres_url) as url:
        await migrate(url)
        yield url


@pytest.fixture(scope="session")
async def server(database_url):
    async with serving(database_url) as server:
        yield server


@pytest.fixture(scope="session")
def new_farm(server):
    return partial(Farm.open, server)


@pytest.fixture
async def farm(new_farm):
    return await new_farm()


@pytest.fixture
def set_clock(monkeypatch):
    """Stop the application's clock at an ISO moment, such as "2026-12-31T17:00Z"."""
    return lambda moment: monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(moment))
