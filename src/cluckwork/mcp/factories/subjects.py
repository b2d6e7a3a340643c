"""Tools that move a record through its lifecycle, or ask about a record of any kind."""

from collections.abc import Sequence
from dataclasses import make_dataclass
from typing import Any
from uuid import UUID

from pydantic import Field
from pydantic.fields import FieldInfo

from cluckwork.core.access import Policy
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input, Ref, Text
from cluckwork.core.lifecycle import DELETED, VERBS
from cluckwork.core.values import extended
from cluckwork.mcp.factories.parts import Service, choice, model_with, named, spelled
from cluckwork.mcp.registry import Tools, Variant
from cluckwork.oversight.subjects import Subject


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

    reasoned = [move.to for move in subject.lifecycle.moves if move.needs_reason]
    needed = f" Needed for {spelled(reasoned)}." if reasoned else ""
    found_by = f"Its id or {subject.named}." if subject.named else "Its id."
    shape = {
        "id": (Ref if subject.named else UUID, Field(description=found_by)),
        "to": (choice(list(steps)), Field(description=f"{spelled(list(steps))}.")),
        **{n: (f.annotation, f) for step in steps.values() for n, f in _fields(step.input).items()},
        "reason": (Text | None, Field(None, description=f"Why.{needed}")),
    }
    policies = subject.lifecycle.policies
    variants = [Variant({"to": to}, policies[to], f"{VERBS[to]}_{kind}") for to in steps]
    tools.write(policy=policy, variants=variants, destructive=True)(
        named(
            run, f"transition_{kind}", description, model_with("Transition", Input, shape), result
        )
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
        named(run, name, description, model_with("Subject", query or Input, shape), result)
    )


def _fields(model: type[Input] | None) -> dict[str, FieldInfo]:
    return model.model_fields if model else {}
