"""Factories for the tool shapes that repeat. Each derives its schema from the service's model."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import make_dataclass
from typing import Annotated, Any, Literal, TypeVar
from uuid import UUID

from pydantic import Field, create_model
from pydantic.fields import FieldInfo

from cluckwork.core.access import Policy
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase, Input, Partial, Ref, Text, Version
from cluckwork.core.lifecycle import DELETED, VERBS
from cluckwork.core.paging import Page
from cluckwork.core.register import MAX_BATCH, MatchOn, NameQuery, Register, Saved, Upsert
from cluckwork.core.values import extended
from cluckwork.mcp.registry import Handler, Tools, Variant
from cluckwork.oversight.subjects import Subject

M = TypeVar("M", bound=Input)
Service = Callable[..., Awaitable[Any]]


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
        _named(run, name, description, query, page)
    )


def get_tool(tools: Tools, register: Register[Any], description: str) -> None:
    """`get_<kind>`: one record by name or id."""
    kind = register.kind

    async def run(ctx: Context, args: Input) -> Any:
        return await register.get(ctx, getattr(args, kind))

    arguments = _model("Get", Input, {kind: (Ref, Field(description="Name or id."))})
    name = f"get_{kind}"
    tools.read(mirrors=[name])(_named(run, name, description, arguments, register.view))


def save_tool(
    tools: Tools, register: Register[Any], fields: type[Partial], description: str
) -> None:
    """`save_<kind>s`: create or partly update a batch, all or nothing, with a result for each."""
    kind = register.kind

    async def run(ctx: Context, args: Any) -> Any:
        items = [Upsert(item.id, item.version, _changes(item, fields)) for item in args.items]
        return await register.save(ctx, items, args.match_on)

    optional = [name for name in fields.model_fields if name not in register.required]
    keys = {
        "id": (UUID | None, Field(None, description="Updates that record.")),
        "version": (Version | None, Field(None, description="If given, a stale one fails.")),
    }
    item = _model("Item", fields, keys | _clear_field(optional))
    batch = Field(min_length=1, max_length=MAX_BATCH, description="Give only the fields to set.")
    match_on = Field(
        "name",
        description="For items with no id: `name` updates the record of that name or else "
        "creates it, `none` always creates, `id` refuses them.",
    )
    shape = {"items": (list[item], batch), "match_on": (MatchOn, match_on)}  # type: ignore[valid-type]
    saved = Saved[register.view]  # type: ignore[name-defined]
    tools.write(mirrors=[f"create_{kind}", f"update_{kind}"], destructive=True)(
        _named(run, f"save_{kind}s", description, _model("Save", Input, shape), saved)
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
    policy: Policy | None = None,
) -> None:
    """A partial update, mirroring the route of the same name. `target` describes its `id`."""

    async def run(ctx: Context, args: Any) -> Any:
        data = patch.model_construct(**_changes(args, patch) | {"version": args.version})
        return await (service(ctx, args.id, data) if target else service(ctx, data))

    key = {"id": (Ref, Field(description=target))} if target else {}
    arguments = _model("Update", patch, key | _clear_field(clearable))
    tools.write(policy=policy, mirrors=[name], destructive=True)(
        _named(run, name, description, arguments, result)
    )


def transition_tool(
    tools: Tools, subject: Subject, description: str, *, policy: Policy | None = None
) -> None:
    """`transition_<kind>`: every move of a lifecycle, deletion included."""
    kind, steps = subject.kind, subject.steps
    result: Any = subject.moved
    if DELETED in steps:
        result = make_dataclass(result.__name__, [("deleted", bool, False)], bases=(result,))

    async def run(ctx: Context, args: Any) -> Any:
        step = steps[args.to]
        fields = _fields(type(args))
        given = {name: value for name, value in args if value != fields[name].default}
        del given["id"], given["to"]
        takes = step.input.model_fields if step.input else {}
        if "reason" not in takes:
            ctx.attempt.reason = given.pop("reason", None)
        if unused := given.keys() - takes.keys():
            names = ", ".join(sorted(unused))
            raise Invalid("invalid_input", f"{names}: not used with `{args.to}`. Leave it out.")
        moved = await step.take(ctx, args.id, given)
        return extended(moved, result, args.to == DELETED) if DELETED in steps else moved

    moves = subject.lifecycle.moves
    reasoned = [move.to for move in moves if move.needs_reason]
    needed = f" Needed for {spelled(reasoned)}." if reasoned else ""
    found_by = f"Its id or {subject.named}." if subject.named else "Its id."
    shape = {
        "id": (Ref if subject.named else UUID, Field(description=found_by)),
        "to": (choice(list(steps)), Field(description=f"{spelled(list(steps))}.")),
        **{n: (f.annotation, f) for step in steps.values() for n, f in _fields(step.input).items()},
        "reason": (Text | None, Field(None, description=f"Why.{needed}")),
    }
    policies = {move.to: move.policy for move in moves}
    variants = [Variant({"to": to}, policies[to], f"{VERBS[to]}_{kind}") for to in steps]
    tools.write(policy=policy, variants=variants, destructive=True)(
        _named(run, f"transition_{kind}", description, _model("Transition", Input, shape), result)
    )


def subject_tool(
    tools: Tools,
    name: str,
    description: str,
    service: Service,
    subjects: Sequence[Subject],
    result: Any,
    *,
    route: str,
    query: type[Input] | None = None,
) -> None:
    """One read for every kind of record, each under its own policy. `route` holds a `{kind}`."""

    async def run(ctx: Context, args: Any) -> Any:
        return await service(ctx, args.kind, args.id, *([args] if query else []))

    kinds = [subject.kind for subject in subjects]
    shape = {
        "kind": (choice(kinds), Field(description=f"{spelled(kinds)}.")),
        "id": (Ref, Field(description="The record's id, or its name or reference if it has one.")),
    }
    variants = [Variant({"kind": s.kind}, s.readers, route.format(kind=s.kind)) for s in subjects]
    tools.read(variants=variants)(
        _named(run, name, description, _model("Subject", query or Input, shape), result)
    )


def narrowed(args: Input, model: type[M]) -> M:
    """The part of a tool's arguments that one service takes, checked by that service's model."""
    given = args.model_fields_set & model.model_fields.keys()
    return model.model_validate({name: getattr(args, name) for name in given})


def choice(values: Sequence[str]) -> Any:
    return Annotated[Literal[tuple(values)], AnyCase]


def spelled(values: Sequence[str]) -> str:
    *others, last = [f"`{value}`" for value in values]
    return f"{', '.join(others)} or {last}" if others else last


def _named(run: Handler, name: str, description: str, arguments: Any, result: Any) -> Handler:
    run.__name__, run.__doc__ = name, description
    run.__annotations__ = {"args": arguments, "return": result}
    return run


def _model(name: str, base: type[M], fields: Mapping[str, Any]) -> type[M]:
    return create_model(name, __base__=base, **fields)


def _fields(model: type[Input] | None) -> dict[str, FieldInfo]:
    return model.model_fields if model else {}


def _clear_field(names: Sequence[str]) -> dict[str, Any]:
    """Clients send null for what they mean to leave alone, so clearing is asked for by name."""
    if not names:
        return {}
    described: Any = Field([], description=f"Fields to empty: {spelled(names)}.")
    return {"clear": (list[choice(names)], described)}  # type: ignore[misc]


def _changes(args: Partial, fields: type[Partial]) -> dict[str, Any]:
    changes = {name: value for name, value in args.changes().items() if name in fields.model_fields}
    cleared = getattr(args, "clear", ())
    if both := changes.keys() & cleared:
        raise Invalid("invalid_input", f"{', '.join(sorted(both))}: both given and cleared.")
    return changes | dict.fromkeys(cleared)
