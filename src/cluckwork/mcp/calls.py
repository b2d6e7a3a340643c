"""One tool made ready to serve: its listing, and a call from raw arguments to a result."""

from dataclasses import replace
from functools import cached_property
from typing import Any, get_args

import mcp_types
from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import to_json

from cluckwork.core.context import Attempt, Context, IdempotencyKey
from cluckwork.core.inputs import Input, invalid_input
from cluckwork.core.messages import msg
from cluckwork.core.names import Unresolved
from cluckwork.core.paging import Page, Rows
from cluckwork.mcp import schemas, views
from cluckwork.mcp.arguments import tidied
from cluckwork.mcp.registry import Hold, Tool
from cluckwork.mcp.replies import reply_type
from cluckwork.mcp.results import Result
from cluckwork.mcp.unresolved import all_unresolved

DEFAULT_PAGE_BYTES = 12_000  # With no `limit`.
MAX_PAGE_BYTES = 40_000  # Some clients move a reply of 50,000 characters out of the chat.


class WriteOptions(Input):
    """Most tools repeat these descriptions, so the server's instructions say the rest."""

    idempotency_key: IdempotencyKey = Field(description="Unique per write.")
    dry_run: bool = Field(False, description="Preview.")
    allow_duplicate: bool = Field(False, description="If agreed.")
    allow_unusual: bool = Field(False, description="If agreed.")


class ServedTool:
    def __init__(self, tool: Tool) -> None:
        self.tool = tool

    @cached_property
    def input_schema(self) -> schemas.Schema:
        """Any write takes the `allow_` arguments, and those that can be held list them."""
        unlisted = {f"allow_{hold}" for hold in get_args(Hold) if hold not in self.tool.holds}
        listed = {n: each for n, each in self._accepted["properties"].items() if n not in unlisted}
        return schemas.lean(self._accepted | {"properties": listed})

    @cached_property
    def _accepted(self) -> schemas.Schema:
        options = () if self.tool.read_only else (WriteOptions,)
        return schemas.input_schema(self.tool.arguments, *options)

    @cached_property
    def reply(self) -> TypeAdapter[Any]:
        return TypeAdapter(reply_type(self.tool.result))

    @cached_property
    def listing(self) -> mcp_types.Tool:
        # Not `self.reply`, which would keep a serialiser for every tool that is only listed.
        tool = self.tool
        output = schemas.output_schema(TypeAdapter(reply_type(tool.result)))
        if not tool.read_only:
            output["properties"] |= {flag: {"type": "boolean"} for flag in ("replayed", "dry_run")}
            output["required"] += ["replayed", "dry_run"]
        return mcp_types.Tool(
            name=tool.name,
            title=tool.title,
            description=tool.description,
            input_schema=self.input_schema,
            output_schema=output,
            annotations=mcp_types.ToolAnnotations(
                read_only_hint=tool.read_only,
                destructive_hint=tool.destructive,
                idempotent_hint=True,  # A write's key is among its arguments.
                open_world_hint=tool.open_world,
            ),
            _meta={"ui": {"resourceUri": views.uri_of(tool)}} if tool.view else None,
        )

    async def call(
        self, ctx: Context, raw_arguments: dict[str, Any], with_view: bool = False
    ) -> Result:
        arguments = tidied(raw_arguments, self._accepted)
        try:
            if self.tool.read_only:
                ctx = replace(ctx, attempt=Attempt(names_by_word=True))
                return await self._read(ctx, args := self._checked(ctx, arguments), with_view)
            ctx = _write_attempt(ctx, arguments)
            return await self._write(ctx, args := self._checked(ctx, arguments))
        except ValidationError as error:
            raise invalid_input(error.errors()) from None
        except Unresolved as first:
            raise await all_unresolved(ctx, args, first) from None

    def _checked(self, ctx: Context, arguments: dict[str, Any]) -> Input:
        args = self.tool.arguments.model_validate(arguments, by_alias=False, by_name=True)
        for variant in self.tool.variants:
            if all(getattr(args, name) == value for name, value in variant.when.items()):
                case = ", ".join(f"{name} `{value}`" for name, value in variant.when.items())
                ctx.caller.require(variant.policy, msg("use this tool with {case}", case=case))
                if variant.scope:
                    ctx.caller.require_scope(variant.scope)
        return args

    async def _read(self, ctx: Context, args: Input, with_view: bool) -> Result:
        most = MAX_PAGE_BYTES if "limit" in args.model_fields_set else DEFAULT_PAGE_BYTES
        value = await self.tool.handler(ctx, args)
        text = self.reply.dump_json(value)
        while len(text) > most and isinstance(value, Page) and len(value.items) > 1:
            fewer = max(1, int(len(value.items) * 0.98 * most / len(text)))
            if not (shorter := await self._first_rows(ctx, args, value, fewer)):
                break
            value, text = shorter, self.reply.dump_json(shorter)
        if with_view and self.tool.view:
            return Result(text, meta=views.result_meta(ctx, self.tool.view(ctx.farm, value)))
        return Result(text)

    async def _first_rows(self, ctx: Context, args: Input, page: Page[Any], count: int) -> Any:
        """A shorter page with a cursor that fits it, or None if the tool cannot make one."""
        if isinstance(page.items, Rows):
            items = page.items.first(count)
            return replace(page, items=items, complete=False, next_cursor=items.cursor_after(count))
        shorter = await self.tool.handler(ctx, args.model_copy(update={"limit": count}))
        return shorter if len(shorter.items) <= count else None

    async def _write(self, ctx: Context, args: Input) -> Result:
        data = self.reply.dump_python(await self.tool.handler(ctx, args), mode="json")
        data |= {"replayed": ctx.attempt.replayed, "dry_run": ctx.attempt.dry_run}
        return Result(to_json(data))


def _write_attempt(ctx: Context, arguments: dict[str, Any]) -> Context:
    """Takes the options that every write has out of its arguments."""
    given = {name: arguments.pop(name) for name in WriteOptions.model_fields if name in arguments}
    options = WriteOptions.model_validate(given)
    return ctx.attempting(
        options.idempotency_key,
        options.dry_run,
        holds_unusual=not options.allow_unusual,
        holds_duplicates=not options.allow_duplicate,
    )
