"""Views in the chat, in Chromium, behind the extension's own host bridge."""

import os
import subprocess

import pytest
from playwright.async_api import expect

from cluckwork.mcp.views import EXTENSION, HTML_KEY, MIME_TYPE
from tests.mcp.wire import result_of, send
from tests.production.steps import lay, place
from tests.support.shop import Shop

OLD = {"version": "2025-11-25"}
MARKUP = '<img src="/x" onerror="alert(1)">' + "Wide" * 12
PROBLEMS = """async () => {
  document.querySelectorAll("details").forEach((each) => (each.open = true));
  const { violations } = await axe.run({ rules: { "html-has-lang": { enabled: false } } });
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  return document.documentElement.scrollWidth > innerWidth ? [...found, "too wide"] : found;
}"""


@pytest.fixture(scope="module")
async def farm(new_farm):
    farm = await new_farm()
    shop, flock = await Shop.open(farm), await place(farm)
    for days_ago, eggs in [(9, 850), (5, 880), (4, 905), (3, 890), (1, 700)]:
        await lay(farm, flock, eggs, days_ago=days_ago)
    for name, total, days_ago in [("Ana", "1250.50", 45), ("Ben", "300", 3), (MARKUP, "80", 0)]:
        await shop.sell(await shop.customer(name), total, order_date=farm.day(-days_ago))
    return farm


@pytest.fixture(scope="module")
def host_script(node_clients):
    bundler = [node_clients / "node_modules/.bin/rolldown", "host.mjs", "--format", "iife"]
    bundle = node_clients / "node_modules/.host.js"
    subprocess.run([*bundler, "--file", bundle], cwd=node_clients, check=True, capture_output=True)
    return bundle


@pytest.fixture
async def show(farm, new_page, host_script, node_clients):
    """Does what a chat does with a tool that has a view, and gives the view's frame."""
    page = await new_page(viewport={"width": 360, "height": 800}, color_scheme="light")
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    await page.add_script_tag(path=host_script)

    async def shown(tool, theme="light", **arguments):
        tools = (await result_of(farm.owner, "tools/list", **OLD))["tools"]
        (listing,) = [each for each in tools if each["name"] == f"cluckwork_{tool}"]
        uri = listing["_meta"]["ui"]["resourceUri"]
        (document,) = (await result_of(farm.owner, "resources/read", {"uri": uri}, **OLD))[
            "contents"
        ]
        assert document["mimeType"] == MIME_TYPE
        call = {"name": listing["name"], "arguments": arguments}
        result = await result_of(farm.owner, "tools/call", call, **OLD)
        await page.evaluate(
            "showView", {"html": document["text"], "result": result, "theme": theme}
        )
        return page.frames[-1]

    yield shown
    assert (requests, errors) == ([], [])


@pytest.mark.parametrize("theme", ["light", "dark"])
async def test_each_view_shows_its_figures_and_fits_a_phone(farm, show, node_clients, theme):
    weeks = {"date_from": farm.day(-60)}
    for number, (tool, arguments, texts) in enumerate(
        [
            ("read_aging", {}, ["Owed to you $1,630.50", "31 to 60 days late $1,250.50", MARKUP]),
            ("read_sales_summary", weeks | {"group_by": "week"}, ["Sales $1,630.50", "Orders 3"]),
            ("read_sales_summary", weeks | {"group_by": "customer"}, ["Ben $300.00"]),
            ("read_production", {"group_by": "day"}, ["Eggs 3,375", "Laying rate 84.4%"]),
            ("read_production", {}, ["84.4% 85.0%"]),
            ("read_production", {"group_by": "grade"}, ["Large 3,375"]),
            ("read_profit", weeks | {"group_by": "month"}, ["Profit $1,630.50"]),
            ("read_today", {}, ["Things to see to 3", "Ben (300.00 USD)", "yet today for House 1"]),
        ]
    ):
        view = await show(tool, theme, **arguments)
        await expect(view.locator("svg, .points").first).to_be_visible()
        said = " ".join((await view.inner_text("main")).split())
        assert [text for text in texts if text not in said] == [], said
        await view.page.wait_for_function("document.querySelector('iframe').clientHeight > 200")
        if folder := os.environ.get("VIEW_SCREENSHOTS"):
            await view.page.locator("iframe").screenshot(path=f"{folder}/{theme}-{number}.png")
        await view.evaluate((node_clients / "node_modules/axe-core/axe.min.js").read_text())
        assert await view.evaluate(PROBLEMS) == []


async def test_a_view_follows_the_hosts_theme_and_lets_it_tear_down(show):
    view = await show("read_aging", "dark")
    await expect(view.locator("body")).to_have_css("background-color", "rgb(34, 31, 25)")
    await view.page.evaluate("bridge.setHostContext({ theme: 'light' })")
    await expect(view.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert await view.page.evaluate("bridge.teardownResource({})") == {}


async def test_a_refusal_leaves_the_view_empty(show):
    view = await show("read_aging", customer="Nobody")
    await view.page.evaluate("bridge.teardownResource({})")  # Answered after the result is read.
    assert await view.inner_html("main") == ""


async def test_every_view_draws_every_grouping_of_a_full_book_and_an_empty_one(
    farm, new_farm, server
):
    for owner in [farm.owner, (await new_farm()).owner]:
        for name, served in server.app.state.tools.items():
            groupings = served.input_schema["properties"].get("group_by", {}).get("enum", [None])
            for group_by in groupings if served.tool.view else []:
                call = {"name": name, "arguments": {"group_by": group_by} if group_by else {}}
                result = await result_of(owner, "tools/call", call, **OLD)
                assert result["isError"] or "<h1>" in result["_meta"][HTML_KEY], call


async def test_a_client_that_says_it_has_no_views_is_sent_none(farm):
    call, shows = {"name": "cluckwork_read_aging"}, {"extensions": {EXTENSION: {}}}
    plain = await result_of(farm.owner, "tools/call", call)
    with_view = await result_of(farm.owner, "tools/call", call, capabilities=shows)
    assert HTML_KEY not in plain["_meta"] and HTML_KEY in with_view["_meta"]
    assert plain["content"] == with_view["content"]
    assert (
        EXTENSION in (await result_of(farm.owner, "server/discover"))["capabilities"]["extensions"]
    )


async def test_days_past_a_short_page_are_not_drawn_as_zero(farm):
    arguments = {"date_from": farm.day(-60), "group_by": "day", "limit": 2}
    call = {"name": "cluckwork_read_sales_summary", "arguments": arguments}
    html = (await result_of(farm.owner, "tools/call", call, **OLD))["_meta"][HTML_KEY]
    assert html.count("<rect") == 43 and "only some of the rows" in html


async def test_a_view_needs_the_role_and_scope_of_its_tool(farm):
    worker, writer = await farm.client("worker"), await farm.client("owner", ["sales:write"])
    aging = {"uri": "ui://cluckwork/read_aging"}
    uris = [each["uri"] for each in (await result_of(worker, "resources/list"))["resources"]]
    assert "ui://cluckwork/read_production" in uris and aging["uri"] not in uris
    assert (await send(worker, "resources/read", aging)).json()["error"]["code"] == -32600
    assert (await send(writer, "resources/read", aging)).status_code == 403
    for uri in ["ui://cluckwork/get_farm", "read_aging"]:
        assert (await send(worker, "resources/read", {"uri": uri})).json()["error"][
            "code"
        ] == -32602
