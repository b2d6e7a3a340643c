"""The access table."""

from collections.abc import Iterator, Sequence

from cluckwork.cli.reference.markdown import codes, table
from cluckwork.core.access import POLICIES, ROLES, SCOPES, Policy
from cluckwork.http.access import DeclaredRoute
from cluckwork.mcp.registry import Tool


def page(tools: Sequence[Tool], routes: Sequence[DeclaredRoute]) -> Iterator[str]:
    guarded = [route for route in routes if route.policies]
    rest = [route for route in guarded if route.path.startswith("/api/")]
    yield "# Access"
    yield (
        "A call needs a role that its policy admits, and a token with its scope. Services narrow "
        "this further: amounts paid or owed need SalesAccess wherever they appear, and a worker "
        "with assigned flocks sees only those."
    )
    yield table(("Policy", *ROLES), [(policy.name, *_ticks(policy)) for policy in POLICIES])
    yield table(("Scope", "Allows"), [(f"`{s.name}`", str(s.allows)) for s in SCOPES.values()])
    yield "## Tools"
    yield table(("Tool", "Scope", *ROLES), [row for tool in tools for row in _tool_rows(tool)])
    yield "## REST routes"
    yield table(
        ("Route", "Scope", *ROLES),
        [(_request(r), f"`{r.scopes[0].name}`", *_ticks(r.policies[0])) for r in rest],
    )
    yield "## Pages"
    yield "These take a browser's session, never a bearer token."
    pages = [route for route in guarded if route not in rest]
    by_policy = {each.name: {r.path for r in pages if each in r.policies} for each in POLICIES}
    yield table(("Policy", "Pages"), [(name, codes(sorted(p))) for name, p in by_policy.items()])
    yield "## Open to anyone"
    paths = {route.path for route in routes if not route.policies} | {"/openapi.json"}
    yield f"{codes(sorted(paths))}. `/metrics` needs a token of its own."


def _tool_rows(tool: Tool) -> Iterator[Sequence[str]]:
    scope = f"`{tool.scope.name}`"
    yield f"`{tool.name}`", scope, *_ticks(tool.policy)
    for variant in tool.variants:
        if variant.policy != tool.policy:
            case = codes(map("=".join, variant.when.items()))
            yield f"… with {case}", scope, *_ticks(tool.policy, variant.policy)


def _request(route: DeclaredRoute) -> str:
    return f"`{route.method} {route.path}`"


def _ticks(*policies: Policy) -> list[str]:
    return ["✓" if all(role in each.roles for each in policies) else "" for role in ROLES]
