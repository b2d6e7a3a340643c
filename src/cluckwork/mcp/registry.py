"""What a tool is, and the groups on which tools are declared."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, get_type_hints

from cluckwork.core.access import FARM_READ, Caller, Policy, Scope
from cluckwork.core.context import Context
from cluckwork.core.errors import Forbidden
from cluckwork.core.inputs import Input

PREFIX = "cluckwork_"

Handler = Callable[[Context, Any], Awaitable[Any]]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True, slots=True)
class Variant:
    """When the arguments hold these values, the call needs this policy and mirrors this route."""

    when: Mapping[str, str]
    policy: Policy
    route: str


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    area: str
    description: str
    policy: Policy
    scope: Scope
    mirrors: Sequence[str]
    variants: Sequence[Variant]
    read_only: bool
    destructive: bool
    arguments: type[Input]
    result: Any  # The service's type. `replies` decides what of it a model sees.
    handler: Handler

    def denial(self, caller: Caller) -> Forbidden | None:
        """The one predicate that both hides a tool from the list and refuses a call to it."""
        try:
            caller.require(self.policy, f"use {self.name}")
            caller.require_scope(self.scope)
        except Forbidden as denial:
            return denial
        return None


@dataclass
class Tools:
    """A group of tools. Its policy, and its scope for writes, serve those that give none."""

    area: str
    policy: Policy | None = None
    write_scope: Scope | None = None
    declared: list[Tool] = field(default_factory=list)

    def read(
        self,
        *,
        policy: Policy | None = None,
        mirrors: Sequence[str] = (),
        variants: Sequence[Variant] = (),
    ) -> Callable[[H], H]:
        """The function's name, docstring and annotations are the tool's."""
        return self._declaring(policy, FARM_READ, mirrors, variants, True, False)

    def write(
        self,
        *,
        policy: Policy | None = None,
        scope: Scope | None = None,
        mirrors: Sequence[str] = (),
        variants: Sequence[Variant] = (),
        destructive: bool = False,
    ) -> Callable[[H], H]:
        """It also takes `idempotency_key` and `dry_run`. `destructive` means more than adding."""
        scope = scope or self.write_scope
        return self._declaring(policy, scope, mirrors, variants, False, destructive)

    def _declaring(
        self,
        policy: Policy | None,
        scope: Scope | None,
        mirrors: Sequence[str],
        variants: Sequence[Variant],
        read_only: bool,
        destructive: bool,
    ) -> Callable[[H], H]:
        def declare(handler: H) -> H:
            needed = policy or self.policy
            if not (needed and scope and (mirrors or variants)):
                raise TypeError(f"{handler.__name__} needs a policy, a scope and a mirrored route.")
            types = get_type_hints(handler)
            tool = Tool(
                name=PREFIX + handler.__name__,
                area=self.area,
                description=" ".join(inspect.cleandoc(handler.__doc__ or "").split()),
                policy=needed,
                scope=scope,
                mirrors=mirrors,
                variants=variants,
                read_only=read_only,
                destructive=destructive,
                arguments=types["args"],
                result=types["return"],
                handler=handler,
            )
            self.declared.append(tool)
            return handler

        return declare
