"""Tools that move a record through its lifecycle, or ask about a record of any kind."""

from collections.abc import Sequence
from dataclasses import dataclass, make_dataclass
from typing import Any
from uuid import UUID

from pydantic import Field
from pydantic.fields import FieldInfo

from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid, NotFound
from cluckwork.core.inputs import Input, Ref, Text
from cluckwork.core.kinds import DELETED, RecordKind
from cluckwork.core.messages import any_of, msg
from cluckwork.core.values import Id, extended
from cluckwork.mcp.factories.parts import Service, choice, model_with, named, spelled
from cluckwork.mcp.registry import Tools, Variant
from cluckwork.oversight.kinds import State


def transition_tool(tools: Tools, kind: RecordKind, description: str, **options: Any) -> None:
    """`transition_<kind>`: every move of a lifecycle, deletion included."""
    steps = kind.targets
    result: Any = kind.moved or kind.view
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
            raise Invalid(
                "invalid_input",
                msg(
                    "{names}: not used with `{state}`. Leave it out.",
                    names=", ".join(sorted(unused)),
                    state=args.to,
                ),
            )
        moved = await step.make(ctx, args.id, given)
        return extended(moved, result, args.to == DELETED) if DELETED in steps else moved

    reasoned = [to for to, move in steps.items() if move.needs_reason]
    needed = f" Needed for {spelled(reasoned)}." if reasoned else ""
    found_by = f"Its id or {kind.found_by}." if kind.found_by else "Its id."
    shape = {
        "id": (Ref if kind.found_by else UUID, Field(description=found_by)),
        "to": (choice(list(steps)), Field(description=f"{spelled(list(steps))}.")),
        **{n: (f.annotation, f) for step in steps.values() for n, f in _fields(step.input).items()},
        "reason": (Text | None, Field(None, description=f"Why.{needed}")),
    }
    variants = [
        Variant({"to": to}, move.policy, f"{move.verb}_{kind.name}") for to, move in steps.items()
    ]
    tools.write(variants=variants, destructive=True, **options)(
        named(
            run,
            f"transition_{kind.name}",
            description,
            model_with("Transition", Input, shape),
            result,
        )
    )


@dataclass(slots=True)
class Moved:
    id: Id
    status: State
    deleted: bool


def shared_transition_tool(
    tools: Tools, name: str, description: str, kinds: Sequence[RecordKind], **options: Any
) -> None:
    """One tool for the moves of several kinds, which take no more than a reason."""
    by_name = {kind.name: kind for kind in kinds}

    async def run(ctx: Context, args: Any) -> Any:
        kind = by_name[args.kind]
        if not (move := kind.targets.get(args.to)):
            raise Invalid(
                "invalid_input",
                msg(
                    "to: a {noun} can become {states}.", noun=kind.noun, states=any_of(kind.targets)
                ),
            )
        if not move.input:
            ctx.attempt.reason = args.reason
        id = args.id
        if kind.found_by is None and not isinstance(id, UUID):
            raise NotFound(kind.noun)
        record = await move.make(ctx, id, {"reason": args.reason} if args.reason else {})
        return Moved(record.id, record.status, args.to == DELETED)

    names, states = list(by_name), list({to: None for kind in kinds for to in kind.targets})
    default = next((each for each in names if name == f"transition_{each}"), ...)
    shape = {
        "kind": (choice(names), Field(default, description=f"{spelled(names)}.")),
        "id": (Ref, Field(description="Id or name.")),
        "to": (choice(states), Field(description=f"{spelled(states)}.")),
        "reason": (Text | None, Field(None, description="Why. Needed to void.")),
    }
    variants = [
        Variant({"kind": kind.name, "to": to}, move.policy, f"{move.verb}_{kind.name}")
        for kind in kinds
        for to, move in kind.targets.items()
    ]
    tools.write(variants=variants, destructive=True, **options)(
        named(run, name, description, model_with("Transition", Input, shape), Moved)
    )


def record_tool(
    tools: Tools,
    name: str,
    description: str,
    service: Service,
    kinds: Sequence[RecordKind],
    result: Any,
    *,
    route: str,
    query: type[Input] | None = None,
) -> None:
    """One read for every kind of record, each under its own policy. `route` holds a `{kind}`."""

    async def run(ctx: Context, args: Any) -> Any:
        return await service(ctx, args.kind, args.id, *([args] if query else []))

    names = [kind.name for kind in kinds]
    shape = {
        "kind": (choice(names), Field(description=f"{spelled(names)}.")),
        "id": (Ref, Field(description="Its id, name or reference.")),
    }
    variants = [
        Variant({"kind": k.name}, k.readers, route.format(kind=k.name), k.read_scope) for k in kinds
    ]
    tools.read(variants=variants)(
        named(run, name, description, model_with("Subject", query or Input, shape), result)
    )


def _fields(model: type[Input] | None) -> dict[str, FieldInfo]:
    return model.model_fields if model else {}
