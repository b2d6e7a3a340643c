"""No input gets a 500, or a reply that breaks its schema.

For a longer run: FUZZ=10 SEED=1 .venv/bin/pytest tests/guards/test_fuzzing.py
"""

import asyncio
import json
import os
import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from jsonschema import Draft202012Validator

from cluckwork.core.paging import Page
from cluckwork.oversight.verification import verify
from tests.guards.awkward import awkward_arguments
from tests.guards.books import Books
from tests.guards.calls import call_tool, filled
from tests.guards.matrix import MATRIX, TOOL_ROWS, rows_of
from tests.guards.surface import assembled, assembled_app, operation_of

FUZZ, SEED = int(os.environ.get("FUZZ", 1)), int(os.environ.get("SEED", 0))
CALLS_A_ROW = 8


@cache
def tool_validator(name):
    return Draft202012Validator(assembled().served[name].listing.output_schema)


async def try_tool(random, books, row, for_real):
    name, valid = row.tool.name, row.arguments(books.ids)
    schema = assembled().served[name].input_schema
    if for_real:
        valid |= {"idempotency_key": random.randbytes(8).hex(), "dry_run": False}
    arguments = awkward_arguments(random, valid, schema, None, books.ids)
    answer = await call_tool(books.farm.owner, name, arguments)
    if answer.refusal == (400, -32700, None):  # The SDK takes a lone surrogate for broken JSON.
        sound = re.search("[\ud800-\udfff]", json.dumps(arguments, ensure_ascii=False))
    elif answer.refusal:
        sound = answer.refusal[:2] == (200, None) and answer.refusal[2] != "unavailable"
    else:
        sound = tool_validator(name).is_valid(answer.data)
    return None if sound else f"{answer.text:.200} from {name} {arguments!a:.600}"


async def try_route(random, books, row, for_real):
    operation, spec = operation_of(row.route), assembled_app().openapi()
    method, path = filled(row.request, books.ids).split()
    if row.writes:
        content = operation.get("requestBody", {}).get("content", {})
        schema = content.get("application/json", {}).get("schema", {})
    else:
        query = [each for each in operation.get("parameters", ()) if each["in"] == "query"]
        schema = {"properties": {each["name"]: each["schema"] for each in query}}
    given = awkward_arguments(random, filled(row.given, books.ids), schema, spec, books.ids)
    query = {"dry_run": not for_real} if row.writes else given
    response = await books.farm.owner.request(
        method,
        f"{path}?{urlencode(query, errors='surrogatepass')}",
        {"Content-Type": "application/json"},
        content=json.dumps(given) if row.writes else None,
    )
    promised = operation["responses"].get(str(response.status_code), {}).get("content", {})
    media = response.headers["content-type"].partition(";")[0]
    sound = response.status_code < 500 and any(each.startswith(media) for each in promised)
    if sound and "json" in media:
        sound = Draft202012Validator(spec | promised[media]["schema"]).is_valid(response.json())
    return None if sound else f"{response.text:.200} from {method} {path} {given!a:.600}"


async def fuzz(books, attempt, rows, seed):
    """Dry runs first. Then writes for real, so that reads meet whatever those have stored."""
    random, writes = Random(seed), [row for row in rows if row.writes]
    plan = [(row, False) for row in rows * (CALLS_A_ROW - 2)]
    plan += [(row, True) for row in random.sample(writes * 2, len(writes) * 2)]
    plan += [(row, False) for row in rows * 2 if not row.writes]
    faults = [await attempt(random, books, row, for_real) for row, for_real in plan]
    return [fault for fault in faults if fault] + await verify(books.farm.ctx)


async def test_no_arguments_break_a_tool(new_farm):
    for seed in range(SEED * FUZZ, (SEED + 1) * FUZZ):
        assert await fuzz(await Books.open(await new_farm()), try_tool, TOOL_ROWS, seed) == []


async def test_no_awkward_value_breaks_a_route(new_farm):
    rows = [row for row in MATRIX if not isinstance(row.given, bytes)]
    for seed in range(SEED * FUZZ, (SEED + 1) * FUZZ):
        assert await fuzz(await Books.open(await new_farm()), try_route, rows, seed) == []


@dataclass
class Nameless:
    name: None


async def test_a_tool_that_crashes_or_breaks_its_schema_is_reported(books, spoil):
    async def crashing(ctx, args):
        raise ZeroDivisionError

    async def nameless(ctx, args):
        return Page([Nameless(None)], True, None)

    for changes, shown in [
        ({"handler": crashing}, "-32603"),
        ({"handler": nameless, "result": Page[Nameless]}, '"name":null'),
    ]:
        spoil("list_customers", **changes)
        faults = await fuzz(books, try_tool, rows_of("list_customers") * 3, seed=0)
        assert faults and all(shown in fault for fault in faults)


async def test_schemathesis_finds_no_500_and_no_reply_outside_the_openapi_file(farm, tmp_path):
    await Books.open(farm)
    checks = ["status_code", "content_type", "response_schema"]
    process = await asyncio.create_subprocess_exec(
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{farm.server.url}/openapi.json"),
        f"--header=Authorization: Bearer {farm.owner.token}",
        "--checks=not_a_server_error," + ",".join(f"{each}_conformance" for each in checks),
        "--phases=fuzzing" if FUZZ == 1 else "--phases=coverage,fuzzing",
        *(f"--max-examples={2 * FUZZ}", f"--seed={SEED}", "--generation-database=none"),
        *("--suppress-health-check=all", "--warnings=off", "--no-color"),
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    said = (await process.communicate())[0].decode()
    assert process.returncode == 0, said
    assert f"Tested: {len(assembled().rest)}" in said
    print(said[said.index("SUMMARY") :])
