"""One tool made ready to serve: its listing, and a call from raw arguments to a result."""

from functools import cached_property
from typing import Any, get_args

import mcp_types
from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import to_json

from cluckwork.core.context import Context, IdempotencyKey
from cluckwork.core.errors import Refusal
from cluckwork.core.inputs import Input, invalid_input
from cluckwork.core.messages import msg
from cluckwork.core.paging import Page
from cluckwork.mcp import schemas
from cluckwork.mcp.arguments import tidied
from cluckwork.mcp.registry import PREFIX, Hold, Tool
from cluckwork.mcp.replies import reply_type

# Some clients refuse a reply over 25,000 tokens, and JSON with ids runs at 2.5 bytes a token.
MAX_PAGE_BYTES = 60_000

Result = dict[str, Any]


class WriteOptions(Input):
    idempotency_key: IdempotencyKey = Field(
        description="Any unique text. Reuse it on a retry, so that the write happens once."
    )
    dry_run: bool = Field(False, description="Preview: run it and roll it back.")
    allow_duplicate: bool = Field(
        False, description="After `possible_duplicate`, if it is another."
    )
    allow_unusual: bool = Field(False, description="After `unusual`, if the user confirms it.")


class ServedTool:
    def __init__(self, tool: Tool) -> None:
        self.tool = tool

    @cached_property
    def input_schema(self) -> schemas.Schema:
        """Any write takes the `allow_` arguments, and those that can be held list them."""
        unlisted = {f"allow_{hold}" for hold in get_args(Hold) if hold not in self.tool.holds}
        listed = {n: each for n, each in self._accepted["properties"].items() if n not in unlisted}
        return self._accepted | {"properties": listed}

    @cached_property
    def _accepted(self) -> schemas.Schema:
        options = () if self.tool.read_only else (WriteOptions,)
        return schemas.input_schema(self.tool.arguments, *options)

    @cached_property
    def reply(self) -> TypeAdapter[Any]:
        return TypeAdapter(reply_type(self.tool.result))

    @cached_property
    def listing(self) -> mcp_types.Tool:
        tool, output = self.tool, schemas.output_schema(self.reply)
        if not tool.read_only:
            output["properties"] |= {flag: {"type": "boolean"} for flag in ("replayed", "dry_run")}
            output["required"] += ["replayed", "dry_run"]
        return mcp_types.Tool(
            name=tool.name,
            title=tool.name.removeprefix(PREFIX).replace("_", " ").capitalize(),
            description=tool.description,
            input_schema=self.input_schema,
            output_schema=output,
            annotations=mcp_types.ToolAnnotations(
                read_only_hint=tool.read_only,
                destructive_hint=tool.destructive,
                idempotent_hint=True,  # A write's key is among its arguments.
                open_world_hint=False,
            ),
        )

    async def call(self, ctx: Context, raw_arguments: dict[str, Any]) -> Result:
        arguments = tidied(raw_arguments, self._accepted)
        try:
            if self.tool.read_only:
                return await self._read(ctx, self._checked(ctx, arguments))
            given = {n: arguments.pop(n) for n in WriteOptions.model_fields if n in arguments}
            options = WriteOptions.model_validate(given)
            ctx = ctx.attempting(
                options.idempotency_key,
                options.dry_run,
                holds_unusual=not options.allow_unusual,
                holds_duplicates=not options.allow_duplicate,
            )
            return await self._write(ctx, self._checked(ctx, arguments))
        except ValidationError as error:
            raise invalid_input(error.errors()) from None

    def _checked(self, ctx: Context, arguments: dict[str, Any]) -> Input:
        args = self.tool.arguments.model_validate(arguments, by_alias=False, by_name=True)
        for variant in self.tool.variants:
            if all(getattr(args, name) == value for name, value in variant.when.items()):
                case = ", ".join(f"{name} `{value}`" for name, value in variant.when.items())
                ctx.caller.require(variant.policy, msg("use this tool with {case}", case=case))
                if variant.scope:
                    ctx.caller.require_scope(variant.scope)
        return args

    async def _read(self, ctx: Context, args: Input) -> Result:
        while True:
            result = await self.tool.handler(ctx, args)
            text = self.reply.dump_json(result)
            rows = len(result.items) if isinstance(result, Page) else 0
            if len(text) <= MAX_PAGE_BYTES or rows <= 1:
                return _result(text)
            # Asking again for fewer rows gives a cursor that fits the shorter page.
            fewer = max(1, int(rows * 0.95 * MAX_PAGE_BYTES / len(text)))
            args = args.model_copy(update={"limit": fewer})

    async def _write(self, ctx: Context, args: Input) -> Result:
        data = self.reply.dump_python(await self.tool.handler(ctx, args), mode="json")
        data |= {"replayed": ctx.attempt.replayed, "dry_run": ctx.attempt.dry_run}
        return _result(to_json(data))


def refused(refusal: Refusal) -> Result:
    details = {name: each for name, each in refusal.details.items() if name != "errors"}
    text = to_json({"code": refusal.code, "message": refusal.message, **details})
    return _result(text, is_error=True)


def _result(text: bytes, is_error: bool = False) -> Result:
    content = [{"type": "text", "text": text.decode()}]
    return {"content": content, "isError": is_error, "resultType": "complete"}
