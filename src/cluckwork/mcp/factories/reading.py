"""Tools that list named records, or read one."""

from typing import Any

from pydantic import Field

from cluckwork.core.access import Policy
from cluckwork.core.context import Context
from cluckwork.core.inputs import Input, Ref
from cluckwork.core.paging import Page
from cluckwork.core.register import NameQuery, Register
from cluckwork.mcp.factories.parts import model_with, named
from cluckwork.mcp.registry import Tools


def list_tool(
    tools: Tools,
    register: Register[Any],
    description: str,
    *,
    policy: Policy | None = None,
    query: type[NameQuery] = NameQuery,
) -> None:
    """`list_<kind>s`: a page by name, with search and filters. Its rows are whole records."""

    async def run(ctx: Context, args: NameQuery) -> Any:
        return await register.page(ctx, args)

    name, page = f"list_{register.kind}s", Page[register.view]  # type: ignore[name-defined]
    tools.read(policy=policy, mirrors=[name, f"get_{register.kind}"])(
        named(run, name, description, query, page)
    )


def get_tool(tools: Tools, register: Register[Any], description: str) -> None:
    """`get_<kind>`: one record by name or id."""
    kind = register.kind

    async def run(ctx: Context, args: Input) -> Any:
        return await register.get(ctx, getattr(args, kind))

    arguments = model_with("Get", Input, {kind: (Ref, Field(description="Name or id."))})
    name = f"get_{kind}"
    tools.read(mirrors=[name])(named(run, name, description, arguments, register.view))
