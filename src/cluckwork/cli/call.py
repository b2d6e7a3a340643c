"""`cluckwork call`. It speaks the MCP revision that needs no handshake, so a call is one POST."""

import json
import sys
from typing import Annotated, Any

import httpx2
import typer

from cluckwork.core.errors import Invalid, Refusal, Unavailable
from cluckwork.core.messages import msg

PROTOCOL = "2026-07-28"
_META = {
    "io.modelcontextprotocol/protocolVersion": PROTOCOL,
    "io.modelcontextprotocol/clientCapabilities": {},
}


def call(
    token: Annotated[
        str, typer.Option(envvar="CLUCKWORK_TOKEN", help="From `cluckwork token create`.")
    ],
    tool: Annotated[
        str | None, typer.Argument(help="With or without `cluckwork_`. Omit it to list the tools.")
    ] = None,
    arguments: Annotated[
        str, typer.Argument(metavar="JSON", help="An object, or `-` to read standard input.")
    ] = "{}",
    url: Annotated[
        str,
        typer.Option(
            envvar=["CLUCKWORK_URL", "CLUCKWORK_PUBLIC_URL"], help="The server, or its `/mcp`."
        ),
    ] = "http://127.0.0.1:8000",
) -> None:
    """Call a tool as an assistant would, and print its reply as JSON. A refusal exits with 1."""
    endpoint = f"{url.rstrip('/').removesuffix('/mcp')}/mcp"
    headers = {"Authorization": f"Bearer {token.strip()}"}
    if tool is None:
        for listed in _request(endpoint, headers, "tools/list")["tools"]:
            print(f"{listed['name']:<42}{listed['description'].splitlines()[0]}")
        return
    name = f"cluckwork_{tool.removeprefix('cluckwork_')}"
    # Passed on as typed, since reading the numbers as floats could round an amount.
    params = f', "name": {json.dumps(name)}, "arguments": {_json_object(arguments)}'
    result = _request(endpoint, headers | {"Mcp-Name": name}, "tools/call", params)
    if result.get("isError"):
        raise Refusal("tool_error", msg("{text}", text=result["content"][0]["text"]))
    print(json.dumps(result["structuredContent"], indent=2, ensure_ascii=False))


def _json_object(argument: str) -> str:
    text = sys.stdin.read() if argument == "-" else argument
    try:
        if isinstance(json.loads(text), dict):
            return text
        cause = "it is not an object"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise Invalid(
        "invalid_json",
        msg(
            "Give the arguments as JSON, like {example}: {cause}.",
            example="""'{"limit": 5}'""",
            cause=cause,
        ),
    )


def _request(endpoint: str, headers: dict[str, str], method: str, params: str = "") -> Any:
    body = (
        f'{{"jsonrpc": "2.0", "id": 1, "method": "{method}", '
        f'"params": {{"_meta": {json.dumps(_META)}{params}}}}}'
    )
    headers = headers | {
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "MCP-Protocol-Version": PROTOCOL,
        "Mcp-Method": method,
    }
    try:
        # A token must not pass through a proxy in the clear.
        secure = endpoint.startswith("https:")
        response = httpx2.post(
            endpoint, content=body, headers=headers, timeout=60, trust_env=secure
        )
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise Unavailable(
            "unreachable",
            msg(
                "Cannot call {url}: {cause}. Check --url, and that it is serving.",
                url=endpoint,
                cause=error,
            ),
        ) from error
    match response.json() if "json" in response.headers.get("content-type", "") else None:
        case {"result": result}:
            return result
        case {"code": "not_found" | "method_not_allowed"}:
            pass
        case {"error": {"message": cause}} | {"detail": cause}:
            raise Refusal("refused", msg("{text}", text=cause))
    raise Refusal(
        "not_mcp",
        msg(
            "{url} answered HTTP {status}. Check --url.", url=endpoint, status=response.status_code
        ),
    )
