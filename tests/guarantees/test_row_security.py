"""With the farm filter taken out of every statement, Postgres alone keeps farms apart."""

import re

import pytest

from cluckwork.db import connection, database
from cluckwork.http.access import declared_routes
from tests.guarantees.trade import Trade
from tests.support.farm import refusal

FARM_FILTER = re.compile(r"(\w+\.)?\b(farm_)?id = :farm\b")


@pytest.fixture
def drop_filters(monkeypatch):
    compile = connection._compile

    def unfiltered(sql):
        return compile(FARM_FILTER.sub("CAST(:farm AS uuid) IS NOT NULL", sql))

    return lambda: monkeypatch.setattr(connection, "_compile", unfiltered)


async def trading(farm):
    trade = await Trade.open(farm)
    async with trade.going_on([farm.owner]):
        await trade.after(20)
    return trade


async def every_list_and_report(farm):
    paths = [
        route.path.removeprefix("/api/v1")
        for route in declared_routes(farm.server.app)
        if route.method == "GET" and route.path.startswith("/api/v1") and "{" not in route.path
    ]
    replies = {
        path: await farm.owner.request("GET", path) for path in paths if "export" not in path
    }
    assert sum(reply.is_success for reply in replies.values()) >= 15
    return {path: reply.content for path, reply in replies.items()}


async def test_reads_and_writes_stay_within_the_farm(farm, new_farm, drop_filters):
    await trading(farm)
    other = await trading(await new_farm())
    expected = await every_list_and_report(farm)
    drop_filters()

    assert await every_list_and_report(farm) == expected
    for call in (
        farm.owner.get(f"/sales/{other.orders[0]}"),
        farm.owner.post(f"/payments/{other.payments[0]}/void", reason="Not ours"),
        farm.owner.patch(f"/customers/{other.customers[0]}", version=1, name="Taken"),
    ):
        assert (await refusal(call)).status == 404
    await (await trading(await new_farm())).check()
    await other.check()


async def test_farms_do_mix_once_both_defences_are_gone(farm, new_farm, drop_filters, monkeypatch):
    theirs = await (await new_farm()).owner.post("/customers", name="Theirs")
    drop_filters()
    monkeypatch.setattr(database, "FARM_ROLE", "NONE")
    assert (await farm.owner.get(f"/customers/{theirs['id']}"))["name"] == "Theirs"
