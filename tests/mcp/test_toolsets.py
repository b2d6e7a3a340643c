import re

import pytest

from cluckwork.mcp.registry import EVERY_TOOLSET
from tests.mcp.wire import result_of, send


async def listed(user, query=""):
    result = await result_of(user, "tools/list", path=f"/mcp{query}")
    return [tool["name"].removeprefix("cluckwork_") for tool in result["tools"]]


async def test_a_toolset_lists_its_own_tools_and_those_that_every_set_needs(farm):
    sales = await listed(farm.owner, "?toolsets=sales")
    production = await listed(farm.owner, "/?toolsets=production")
    assert "record_sale" in sales and "record_daily_entry" not in sales
    assert "record_daily_entry" in production and "record_sale" not in production
    assert sales[0] == production[0] == "get_farm"
    both = [name for name in await listed(farm.owner) if name in sales + production]
    for query in ["sales,production", "Production%2C+sales", "sales&toolsets=production"]:
        assert await listed(farm.owner, f"?toolsets={query}") == both


@pytest.mark.parametrize("names", ["", ",".join(EVERY_TOOLSET)])
async def test_naming_none_or_all_lists_everything(farm, server, names):
    assert len(await listed(farm.owner, f"?toolsets={names}")) == len(server.app.state.tools)


async def test_a_toolset_never_widens_a_role_or_scope(farm):
    worker = await farm.client("worker", ["farm:read"])
    assert {"read_aging", "record_sale"}.isdisjoint(await listed(worker, "?toolsets=sales"))


async def test_a_misspelt_toolset_is_refused_with_the_real_ones(farm):
    reply = await send(farm.owner, "tools/list", path="/mcp?toolsets=sales,cost")
    assert reply.status_code == 400
    assert "sales, production, costs or setup" in reply.json()["error"]["message"]


async def test_discovery_from_such_an_address_names_that_address(server):
    challenge = (await server.http.post("/mcp?toolsets=sales,costs")).headers["WWW-Authenticate"]
    metadata = await server.http.get(re.search('resource_metadata="([^"]+)"', challenge)[1])
    assert metadata.json()["resource"] == f"{server.url}/mcp?toolsets=sales,costs"


async def test_no_other_query_reaches_the_challenge(server):
    challenge = (await server.http.post("/mcp?toolsets=a;b&c")).headers["WWW-Authenticate"]
    assert '/mcp", ' in challenge
