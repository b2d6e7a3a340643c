import json
import subprocess
import sys

import pytest

from tests.support.process import environment, free_port


@pytest.fixture
def call(cli, farm, monkeypatch):
    monkeypatch.setenv("CLUCKWORK_URL", farm.server.url)
    monkeypatch.setenv("CLUCKWORK_TOKEN", farm.owner.token)
    return lambda *arguments, **options: cli("call", *arguments, **options)


async def test_a_reply_is_printed_as_json(call, farm):
    expected = await farm.owner.tool("get_farm")
    assert json.loads((await call("get_farm")).out) == expected
    spelled_out = await call("cluckwork_get_farm", "-", f"--url={farm.server.url}/mcp/", stdin="{}")
    assert json.loads(spelled_out.out) == expected


async def test_no_tool_lists_the_callers_tools(call, farm):
    worker = await farm.client("worker")
    assert "cluckwork_list_customer_balances" in (await call()).out
    assert "cluckwork_list_customer_balances" not in (await call("--token", worker.token)).out


async def test_an_amount_is_not_rounded_on_the_way(call, farm):
    product = '{"idempotency_key": "k", "items": [{"name": "Œufs", "price": 90071992547409.93}]}'
    await call("save_products", product)
    (saved,) = (await farm.owner.get("/products"))["items"]
    assert (saved["name"], saved["price"]["amount"]) == ("Œufs", "90071992547409.93")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["list_customers", '{"serch": "x"}'], "serch"),
        (["list_customers", "{search}"], "Give the arguments as JSON"),
        (["list_customers", "[]"], "not an object"),
        (["list_chickens"], "No such tool"),
        (["get_farm", "--token=cw_wrong"], "token is unknown"),
    ],
)
async def test_a_refusal_goes_to_standard_error(call, arguments, cause):
    ran = await call(*arguments, expect=1)
    assert (ran.out, cause in ran.error) == ("", True)


async def test_a_wrong_address_is_explained(call, farm):
    for url in (f"http://127.0.0.1:{free_port()}", f"{farm.server.url}/nowhere", "farm"):
        assert "--url" in (await call("get_farm", "--url", url, expect=1)).error


@pytest.mark.parametrize("arguments", [["--help"], ["call", "--help"]])
def test_help_and_call_import_no_server_code(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "cluckwork", *arguments]
    ran = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"fastapi", "sqlalchemy", "mcp", "asyncpg"}
