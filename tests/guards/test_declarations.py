"""Every route, page and tool declares one policy and one scope, apart from a short public list."""

import pytest
from fastapi import APIRouter, FastAPI
from fastapi.routing import APIRoute, iter_route_contexts

from cluckwork.core.access import (
    ADMIN_ONLY,
    ANY_ROLE,
    ENTRIES_WRITE,
    FARM_READ,
    POLICIES,
    READING_SCOPES,
    SALES_WRITE,
    SCOPES,
    Policy,
)
from cluckwork.http.access import declared_routes, role, scope
from tests.guards.areas import listed
from tests.guards.surface import API, Surface, assembled, assembled_app

PUBLIC = set(listed("PUBLIC"))


def declaration_faults(surface):
    faults = [
        f"{route.name} declares {len(route.policies)} policies and {len(route.scopes)} scopes"
        for route in surface.routes
        if [len(route.policies), len(route.scopes)] != [route.path not in PUBLIC] * 2
    ]
    declared = [(each.name, each.policies, each.scopes) for each in surface.routes] + [
        (tool.name, [tool.policy, *(each.policy for each in tool.variants)], [tool.scope])
        for tool in surface.tools
    ]
    return faults + [
        f"{name} has a policy or scope of its own making"
        for name, policies, scopes in declared
        if not {*policies, *scopes} <= {*POLICIES, *SCOPES.values()}
    ]


def scope_faults(surface):
    # A page's session holds every scope, so only bearers' doors are judged.
    doors = [(tool.name, tool.read_only, [tool.scope]) for tool in surface.tools]
    doors += [(route.name, route.method == "GET", route.scopes) for route in surface.rest]
    faults = [
        f"{name} {'reads' if reads else 'writes'} under {each.name}"
        for name, reads, scopes in doors
        for each in scopes
        if reads != (each in READING_SCOPES)
    ]
    used = {tool.scope.name for tool in surface.tools}
    return faults + [f"no tool needs {name}" for name in SCOPES if name not in used]


def test_the_walk_finds_every_route():
    app = assembled_app()
    documented = {(m.upper(), path) for path, each in app.openapi()["paths"].items() for m in each}
    assert {(route.method, route.path) for route in assembled().rest} == documented
    assert {route.path for route in assembled().routes} >= PUBLIC | {"/", "/oauth/authorize"}
    routes = iter_route_contexts(app.routes)
    others = {each.path for each in routes if not isinstance(each.original_route, APIRoute)}
    assert others == {"/mcp", "/mcp/", "/openapi.json"}


def test_everything_has_one_policy_and_one_scope():
    assert declaration_faults(assembled()) == []


def test_reads_have_the_read_scope_writes_another_and_every_scope_a_tool():
    assert scope_faults(assembled()) == []


def test_declarations_on_a_group_count():
    inner = APIRouter(dependencies=[scope(FARM_READ)])
    inner.get("/good", name="good")(lambda: None)
    inner.get("/twice", name="twice", dependencies=[scope(SALES_WRITE)])(lambda: None)
    app = FastAPI()
    app.include_router(inner, prefix=API, dependencies=[role(ADMIN_ONLY)])
    app.get("/bare", name="bare")(lambda: None)
    assert declaration_faults(Surface(declared_routes(app), {})) == [
        "twice declares 1 policies and 2 scopes",
        "bare declares 0 policies and 0 scopes",
    ]


def test_a_homemade_policy_is_reported():
    surface = assembled().with_tool("get_farm", policy=Policy("Friends", ANY_ROLE.roles))
    assert declaration_faults(surface) == ["cluckwork_bad has a policy or scope of its own making"]


@pytest.mark.parametrize(
    ("like", "wrong", "fault"),
    [
        ("record_sale", FARM_READ, "cluckwork_bad writes under farm:read"),
        ("get_farm", SALES_WRITE, "cluckwork_bad reads under sales:write"),
    ],
)
def test_a_tool_on_the_wrong_kind_of_scope_is_reported(like, wrong, fault):
    assert scope_faults(assembled().with_tool(like, scope=wrong)) == [fault]


def test_an_unused_scope_is_reported():
    surface = assembled().without_tools(lambda tool: tool.scope == ENTRIES_WRITE)
    assert scope_faults(surface) == ["no tool needs daily-entries:write"]
