"""Real command-line assistants, with a script for a model and nothing in reach but our server."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.clients.isolation import run_isolated
from tests.clients.scripted_model import ScriptedModel
from tests.support.node import npm_install

pytestmark = pytest.mark.installed

ASK = "Add the customer Ada Okoro."
NO_KEY = "not-a-key"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def claude(home, url, headers, model):
    server = {"type": "http", "url": url, "headers": headers}
    write(home / "mcp.json", {"mcpServers": {"farm": server}})
    options = ["--mcp-config", "mcp.json", "--strict-mcp-config", "--allowedTools", "mcp__farm"]
    return ["--print", ASK, *options], {
        "ANTHROPIC_BASE_URL": model,
        "ANTHROPIC_API_KEY": NO_KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "ENABLE_TOOL_SEARCH": "false",  # Otherwise the model is sent no schema until it asks.
    }


def gemini(home, url, headers, model):
    settings = {
        "mcpServers": {"farm": {"httpUrl": url, "headers": headers, "trust": True}},
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    write(home / ".gemini/settings.json", settings)
    environment = {"GOOGLE_GEMINI_BASE_URL": model, "GEMINI_API_KEY": NO_KEY}
    return ["--model", "gemini-2.5-flash", "--prompt", ASK], environment


def codex(home, url, headers, model):
    config = f"""
        model = "scripted"
        model_provider = "scripted"
        [model_providers.scripted]
        name = "scripted"
        base_url = "{model}/v1"
        [mcp_servers.farm]
        url = "{url}"
        http_headers = {{ Authorization = "{headers["Authorization"]}" }}
        required = true
        default_tools_approval_mode = "approve"
    """
    write(home / ".codex/config.toml", config)
    return ["exec", "--skip-git-repo-check", ASK], {}


def opencode(home, url, headers, model):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model}/v1", "apiKey": NO_KEY},
        "models": {"scripted": {}},
    }
    server = {"type": "remote", "url": url, "headers": headers, "oauth": False, "timeout": 60000}
    write(home / "opencode.json", {"provider": {"local": provider}, "mcp": {"farm": server}})
    return ["run", "--model", "local/scripted", ASK], {"OPENCODE_DISABLE_MODELS_FETCH": "1"}


@pytest.fixture(scope="session")
def programs(node_clients):
    return npm_install(node_clients / "assistants") / "node_modules/.bin"


@pytest.mark.parametrize("assistant", [claude, gemini, codex, opencode])
async def test_an_assistant_takes_every_tool_and_completes_a_write(
    assistant, programs, server, farm, tmp_path
):
    arguments = {"items": [{"name": "Ada Okoro"}], "idempotency_key": "one"}
    model = ScriptedModel("cluckwork_save_customers", arguments)
    with model.serving() as port:
        options, environment = assistant(
            tmp_path, f"{server.url}/mcp", farm.owner.headers, f"http://127.0.0.1:{port}"
        )
        path = os.pathsep.join([str(Path(shutil.which("node")).parent), os.defpath])
        status, said = await run_isolated(
            [programs / assistant.__name__, *options],
            environment={"HOME": str(tmp_path), "PATH": path} | environment,
            folder=tmp_path,
            ports=[port, server.http.base_url.port],
        )
    assert status == 0 and "Done." in said, said
    listed = (await farm.owner.rpc("tools/list")).json()["result"]["tools"]
    assert model.offered.keys() == {tool["name"] for tool in listed}, said
    for tool in listed:  # Gemini CLI adds an argument of its own.
        passed_on = model.offered[tool["name"]]["properties"]
        assert passed_on.keys() >= tool["inputSchema"]["properties"].keys()
    (customer,) = (await farm.owner.tool("list_customers"))["items"]
    assert customer["name"] == "Ada Okoro" and customer["id"] in model.heard


async def test_an_isolated_program_has_only_loopback_and_what_it_was_given(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTSIDE", "1")
    look = "import os, socket; print(socket.if_nameindex(), os.getenv('OUTSIDE'))"
    status, said = await run_isolated(
        [sys.executable, "-c", look], environment={}, folder=tmp_path, ports=[8000]
    )
    assert (status, said) == (0, "[(1, 'lo')] None\n")
