from datetime import timedelta

import pytest

from cluckwork.core import clock
from tests.oauth.internet import Internet
from tests.support.oauth import App


@pytest.fixture(autouse=True)
def internet(server, monkeypatch):
    """Always in place, so that no test and no mutant can make the server reach a real host."""
    internet = Internet()
    monkeypatch.setattr(server.app.state, "fetcher", internet.fetcher)
    return internet


@pytest.fixture
async def owner(farm, visit):
    return await visit(farm.owner)


@pytest.fixture
async def app(owner):
    return await App.register(owner)


@pytest.fixture
def wait(set_clock):
    """Move the application's clock on, as in `wait(minutes=2)`."""
    return lambda **span: set_clock((clock.now() + timedelta(**span)).isoformat())
