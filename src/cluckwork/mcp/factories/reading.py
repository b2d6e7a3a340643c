"""Tools that list named records, or read one."""

from typing import Any

from pydantic import Field

from cluckwork.core.context import Context
from cluckwork.core.inputs import Input, Ref
from cluckwork.core.named import NamedRecords, NameQuery
from cluckwork.core.paging import Page
from cluckwork.mcp.factories.parts import model_with, named
from cluckwork.mcp.registry import Tools


def list_tool(
    tools: Tools,
    records: NamedRecords[Any],
    description: str,
    *,
    query: type[NameQuery] = NameQuery,
    **options: Any,
) -> None:
    """`list_<kind>s`: a page by name, with search and filters. Its rows are whole records."""

    async def run(ctx: Context, args: NameQuery) -> Any:
        return await records.page(ctx, args)

    name, page = f"list_{records.plural}", Page[records.view]  # type: ignore[name-defined]
    tools.read(mirrors=[name, f"get_{records.kind.name}"], **options)(
        named(run, name, description, query, page)
    )


def get_tool(tools: Tools, records: NamedRecords[Any], description: str) -> None:
    """`get_<kind>`: one record by name or id."""
    kind = records.kind.name

    async def run(ctx: Context, args: Input) -> Any:
        return await records.get(ctx, getattr(args, kind))

    arguments = model_with("Get", Input, {kind: (Ref, Field(description="Name or id."))})
    name = f"get_{kind}"
    tools.read(mirrors=[name])(named(run, name, description, arguments, records.view))
