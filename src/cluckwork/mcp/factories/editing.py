"""Tools that set a record's fields."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from pydantic import Field

from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input, Partial, Ref, Version
from cluckwork.core.messages import msg
from cluckwork.core.named import NamedRecords
from cluckwork.core.upserts import MAX_BATCH, MatchOn, Saved, Upsert, saving
from cluckwork.mcp.factories.parts import Service, choice, model_with, named, spelled
from cluckwork.mcp.registry import Tools


def save_tool(
    tools: Tools, records: NamedRecords[Any], fields: type[Partial], description: str
) -> None:
    """`save_<kind>s`: create or partly update a batch, all or nothing, with a result for each."""
    kind, save = records.kind.name, saving(records)

    async def run(ctx: Context, args: Any) -> Any:
        items = [Upsert(item.id, item.version, changes_in(item, fields)) for item in args.items]
        return await save(
            ctx, items, args.match_on, match_on_given="match_on" in args.model_fields_set
        )

    optional = [name for name in fields.model_fields if name not in records.required]
    keys = {
        "id": (UUID | None, Field(None, description="To update.")),
        "version": (Version | None, Field(None, description="A stale one fails.")),
    }
    item = model_with("Item", fields, keys | _clear_field(optional))
    batch = Field(min_length=1, max_length=MAX_BATCH, description="Fields to set.")
    match_on = Field(
        "name",
        description="`name` updates or adds, `none` adds, `id` only updates.",
    )
    shape = {"items": (list[item], batch), "match_on": (MatchOn, match_on)}  # type: ignore[valid-type]
    saved = Saved[records.view]  # type: ignore[name-defined]
    tools.write(mirrors=[f"create_{kind}", f"update_{kind}"], destructive=True, holds=["unusual"])(
        named(run, f"save_{records.plural}", description, model_with("Save", Input, shape), saved)
    )


def update_tool(
    tools: Tools,
    name: str,
    description: str,
    service: Service,
    patch: type[Partial],
    result: type,
    *,
    clearable: Sequence[str],
    target: str | None = None,
    **options: Any,
) -> None:
    """A partial update, mirroring the route of the same name. `target` describes its `id`."""

    async def run(ctx: Context, args: Any) -> Any:
        data = patch.model_construct(**changes_in(args, patch) | {"version": args.version})
        return await (service(ctx, args.id, data) if target else service(ctx, data))

    key = {"id": (Ref, Field(description=target))} if target else {}
    arguments = model_with("Update", patch, key | _clear_field(clearable))
    tools.write(mirrors=[name], destructive=True, **options)(
        named(run, name, description, arguments, result)
    )


def _clear_field(names: Sequence[str]) -> dict[str, Any]:
    """Clients send null for what they mean to leave alone, so clearing is asked for by name."""
    if not names:
        return {}
    described: Any = Field([], description=f"To empty: {spelled(names)}.")
    return {"clear": (list[choice(names)], described)}  # type: ignore[misc]


def changes_in(args: Partial, fields: type[Partial]) -> dict[str, Any]:
    changes = {name: value for name, value in args.changes().items() if name in fields.model_fields}
    cleared = getattr(args, "clear", ())
    if both := changes.keys() & cleared:
        raise Invalid(
            "invalid_input", msg("{names}: both given and cleared.", names=", ".join(sorted(both)))
        )
    return changes | dict.fromkeys(cleared)
