"""Real calls for every role, scope and transport, against the matrix that is written out."""

import re
from dataclasses import replace

from cluckwork.commerce import products
from cluckwork.core.access import ANY_ROLE, ROLES, SALES_FLOW, SALES_WRITE, SCOPES
from tests.guards.calls import Row
from tests.guards.matrix import MATRIX, TOOL_ROWS, rows_of
from tests.guards.surface import assembled, mirrored
from tests.support.farm import refusal

NO_SCOPE = {"REST": (403, None, "insufficient_scope"), "MCP": (403, -32600, "insufficient_scope")}
# What a write makes afresh each time.
NEW = re.compile(r"SO-[0-9A-F]{8}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def missing_rows(surface, rows):
    routes = {route.name for route in surface.rest} - {row.route.name for row in rows}
    pairs = {(tool.name, route) for tool in surface.tools for route, _ in mirrored(tool)}
    pairs -= {(row.tool.name, row.route.name) for row in rows if row.call}
    return sorted(routes) + sorted(" as ".join(pair) for pair in pairs)


def sees(role, tool):
    return any(row.admits(role) for row in TOOL_ROWS if row.tool.name == tool.name)


async def holding(books, role, scopes):
    return await books.farm.token_for(books.staff[role].user_id, scopes)


async def role_faults(books, rows):
    faults = []
    for role in ROLES:
        clients = {
            scopes: await holding(books, role, scopes.split()) for scopes in {r.scope for r in rows}
        }
        for row in rows:
            for transport, send in row.transports.items():
                if row.admits(role):
                    expected = None
                elif transport == "REST":
                    expected = (403, None, "forbidden")
                else:
                    expected = (200, None if sees(role, row.tool) else -32600, "forbidden")
                answer = await send(clients[row.scope], books.ids)
                if answer.refusal != expected:
                    faults.append(f"{role} by {transport}: {row} gave {answer.text[:200]}")
    return faults


async def scope_faults(books, rows):
    faults = []
    for role in ROLES:
        lacking = {each: await holding(books, role, SCOPES.keys() - {each}) for each in SCOPES}
        for row in filter(lambda row: row.admits(role), rows):
            for transport, send in row.transports.items():
                # A scope that only some arguments need is refused by the tool, not at the gate.
                refused = (await send(lacking[row.scope.split()[-1]], books.ids)).refusal
                late = transport == "MCP" and " " in row.scope
                if refused != ((200, None, "insufficient_scope") if late else NO_SCOPE[transport]):
                    faults.append(f"{role} by {transport}: {row} works without {row.scope}")
    return faults


async def reply_faults(books, rows):
    faults = []
    for row in rows:
        for role in filter(row.admits, ROLES):
            answers = [await send(books.staff[role], books.ids) for send in row.transports.values()]
            rest, tool = [(_settled(each, books) if row.writes else each).data for each in answers]
            ours = _same_part(row, tool, rest)
            faults += [f"{role}: {row} differs at {at}" for at in _differences(ours, rest)]
    return faults


def _settled(answer, books):
    known = books.ids.values()
    return replace(answer, text=NEW.sub(lambda id: id[0] if id[0] in known else "new", answer.text))


def _same_part(row, reply, rest):
    """The part of a tool's reply that answers the route, where the tool covers more."""
    if row.call == "get_farm" and row.route.name != "get_farm":
        listed = reply["grades" if "grade" in row.route.name else "units"]
        active = [each for each in listed if each["status"] == "active"]
        reply = {"items": sorted(active, key=lambda each: each["name"].lower())}
    if "items" in reply and "items" not in rest:
        reply = next(item for item in reply["items"] if item["id"] == rest["id"])
    reply = reply.get("record", reply)
    return {k: v for k, v in reply.items() if k not in ("replayed", "dry_run", "deleted")}


def _differences(ours, theirs, path=""):
    """Where a tool's reply says something that the REST reply does not."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for name, value in ours.items():
            yield from _differences(value, theirs.get(name, ...), f"{path}.{name}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for one, other in zip(ours, theirs, strict=True):
            yield from _differences(one, other, f"{path}[]")
    elif ours != theirs:
        yield path


def test_the_matrix_has_every_route_tool_and_variant():
    assert missing_rows(assembled(), MATRIX) == []


def test_a_missing_row_is_reported():
    rows = [row for row in MATRIX if "/cancel" not in row.request]
    assert missing_rows(assembled().with_tool("read_stock"), rows) == [
        "cancel_sales_order",
        "cluckwork_bad as read_stock",
        "cluckwork_transition_sales_order as cancel_sales_order",
    ]


async def test_each_role_is_admitted_or_refused_as_the_matrix_says(books):
    assert await role_faults(books, MATRIX) == []


async def test_nothing_works_without_its_scope(books):
    assert await scope_faults(books, MATRIX) == []


async def test_nothing_works_without_a_token(books):
    stranger = replace(books.staff["owner"], token="not-a-token")
    answers = [await send(stranger, books.ids) for r in MATRIX for send in r.transports.values()]
    assert {answer.refusal for answer in answers} == {(401, None, "invalid_token")}


async def test_the_list_holds_just_the_tools_that_the_caller_can_use(books):
    for role in ROLES:
        for scope in SCOPES:
            listed = (await (await holding(books, role, [scope])).rpc("tools/list")).json()
            usable = {
                r.tool.name for r in TOOL_ROWS if r.admits(role) and r.scope.split()[0] == scope
            }
            assert {tool["name"] for tool in listed["result"]["tools"]} == usable, (role, scope)


async def test_a_hidden_tool_is_refused_before_its_arguments_are_read(books):
    refused = await refusal(books.staff["worker"].tool("list_order_payments", nonsense=1))
    assert refused.code == -32600


async def test_a_tool_says_what_rest_says_to_the_same_caller(books):
    assert await reply_faults(books, TOOL_ROWS) == []


async def test_a_tool_open_to_the_wrong_role_or_scope_is_reported(books, spoil):
    spoil("list_products", policy=SALES_FLOW)
    spoil("list_customers", policy=ANY_ROLE)
    faults = await role_faults(books, rows_of("list_products")[:1] + rows_of("list_customers"))
    assert [fault.split(" gave ")[0] for fault in faults] == [
        "read_only by MCP: GET /products",
        "read_only by MCP: GET /customers",
    ]
    spoil("update_farm", scope=SALES_WRITE)
    (fault,) = await scope_faults(books, rows_of("update_farm"))
    assert fault.endswith("works without farm:manage")


async def test_a_tool_that_disagrees_with_rest_is_reported(books, spoil):
    async def misnamed(ctx, args):
        page = await products.products.page(ctx, args)
        page.items[0].name = "Another"
        return page

    spoil("list_products", handler=misnamed)
    row = Row("O....", "farm:read", "GET /products", "list_products")
    assert await reply_faults(books, [row]) == ["owner: GET /products differs at .items[].name"]
