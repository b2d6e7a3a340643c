"""A tool never allows more than the routes that it mirrors, and every route has its tool."""

import importlib
import pkgutil

import pytest

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE, SALES_FLOW
from cluckwork.mcp import tools as tool_package
from cluckwork.mcp.registry import Tools, Variant
from tests.guards.areas import merged
from tests.guards.surface import assembled, mirrored

WITHOUT_A_TOOL = merged("WITHOUT_A_TOOL")


def parity_faults(surface):
    routes = {route.name: route for route in surface.rest}
    faults = []
    for tool in surface.tools:
        for name, policy in mirrored(tool):
            if not (route := routes.get(name)):
                faults.append(f"{tool.name} mirrors {name}, which is no route")
                continue
            roles = [role for role in policy.roles if role in tool.policy.roles]
            if wider := [r for r in roles if any(r not in each.roles for each in route.policies)]:
                faults.append(f"{tool.name} admits {', '.join(wider)}, but {name} does not")
            if route.scopes != [
                next((v.scope for v in tool.variants if v.route == name), None) or tool.scope
            ]:
                faults.append(f"{tool.name} and {name} need different scopes")
    return faults


def routes_without_a_tool(surface):
    names = {name for tool in surface.tools for name, _ in mirrored(tool)}
    return {route.name for route in surface.rest} - names


def unregistered_tools(surface):
    modules = pkgutil.walk_packages(tool_package.__path__, f"{tool_package.__name__}.")
    values = [v for each in modules for v in vars(importlib.import_module(each.name)).values()]
    declared = [tool for group in values if isinstance(group, Tools) for tool in group.declared]
    # By identity, since a second tool of one name would push the first out.
    return {tool.name for tool in declared if not any(tool is each for each in surface.tools)}


def test_each_tool_lies_within_its_routes():
    assert parity_faults(assembled()) == []


def test_route_names_are_unique():
    names = [route.name for route in assembled().rest]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    ("like", "changes", "fault"),
    [
        ("list_payments", {"policy": SALES_FLOW}, "admits worker, but get_payment does not"),
        ("list_payments", {"mirrors": ["list_paments"]}, "mirrors list_paments, which is no route"),
        ("record_sale", {"scope": FARM_MANAGE}, "and create_sales_order need different scopes"),
        (
            "read_history",
            {"variants": [Variant({"kind": "customer"}, ANY_ROLE, "read_customer_history")]},
            "admits read_only, but read_customer_history does not",
        ),
    ],
)
def test_a_bad_tool_is_reported(like, changes, fault):
    assert f"cluckwork_bad {fault}" in parity_faults(assembled().with_tool(like, **changes))


def test_a_narrower_second_route_is_reported():
    surface = assembled().with_route("get_sales_order", policies=[ADMIN_ONLY])
    assert parity_faults(surface) == [
        "cluckwork_list_sales_orders admits sales, worker, but get_sales_order does not"
    ]


def test_every_route_has_a_tool_or_a_reason():
    assert routes_without_a_tool(assembled()) == set(WITHOUT_A_TOOL)


def test_every_declared_tool_is_registered():
    assert unregistered_tools(assembled()) == set()


def test_a_dropped_tool_is_reported_from_both_sides():
    surface = assembled().without_tools(lambda tool: tool.name == "cluckwork_read_stock")
    assert routes_without_a_tool(surface) - set(WITHOUT_A_TOOL) == {"read_stock"}
    assert unregistered_tools(surface) == {"cluckwork_read_stock"}
