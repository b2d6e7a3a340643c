"""What a tool is, and the groups on which tools are declared."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args, get_type_hints

from cluckwork.core.access import FARM_READ, Caller, Policy, Scope
from cluckwork.core.context import Context, Farm
from cluckwork.core.errors import Forbidden, Invalid
from cluckwork.core.inputs import Input
from cluckwork.core.messages import any_of, msg
from cluckwork.web.charts import Panel

PREFIX = "cluckwork_"

Toolset = Literal["sales", "production", "costs", "setup"]
EVERY_TOOLSET: tuple[Toolset, ...] = get_args(Toolset)
Hold = Literal["unusual", "duplicate"]
Handler = Callable[[Context, Any], Awaitable[Any]]
View = Callable[[Farm, Any], Panel]
H = TypeVar("H", bound=Handler)


def toolsets_named(values: Sequence[str]) -> set[str]:
    """The toolsets that a URL's `toolsets` parameters list. Naming none means all."""
    named = {name for value in values for name in value.lower().replace(",", " ").split()}
    if not named <= set(EVERY_TOOLSET):
        raise Invalid(
            "unknown_toolset",
            msg(
                "In the address, toolsets takes {names}, with commas between.",
                names=any_of(EVERY_TOOLSET),
            ),
        )
    return named or set(EVERY_TOOLSET)


@dataclass(frozen=True, slots=True)
class Variant:
    """When the arguments hold these values, the call needs this policy and mirrors this route."""

    when: Mapping[str, str]
    policy: Policy
    route: str
    scope: Scope | None = None  # Needed as well as the tool's own.


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    area: str
    description: str
    policy: Policy
    scope: Scope
    mirrors: Sequence[str]
    variants: Sequence[Variant]
    toolsets: Sequence[Toolset]
    holds: Sequence[Hold]
    read_only: bool
    destructive: bool
    arguments: type[Input]
    result: Any  # The service's type. `replies` decides what of it a model sees.
    handler: Handler
    view: View | None = None
    open_world: bool = False

    @property
    def title(self) -> str:
        return self.name.removeprefix(PREFIX).replace("_", " ").capitalize()

    def denial(self, caller: Caller) -> Forbidden | None:
        """The one predicate that both hides a tool from the list and refuses a call to it."""
        try:
            caller.require(self.policy, msg("use {tool}", tool=self.name))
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
    read_scope: Scope = FARM_READ
    toolsets: Sequence[Toolset] = field(kw_only=True)
    declared: list[Tool] = field(default_factory=list)

    def read(
        self,
        *,
        policy: Policy | None = None,
        scope: Scope | None = None,
        mirrors: Sequence[str] = (),
        variants: Sequence[Variant] = (),
        toolsets: Sequence[Toolset] = (),
        view: View | None = None,
    ) -> Callable[[H], H]:
        """The function's name, docstring and annotations are the tool's.

        `view` makes a panel of its result, for the clients that show views in the chat.
        """
        return self._declaring(
            policy,
            scope or self.read_scope,
            mirrors,
            variants,
            toolsets,
            read_only=True,
            destructive=False,
            holds=(),
            view=view,
        )

    def write(
        self,
        *,
        policy: Policy | None = None,
        scope: Scope | None = None,
        mirrors: Sequence[str] = (),
        variants: Sequence[Variant] = (),
        toolsets: Sequence[Toolset] = (),
        destructive: bool = False,
        holds: Sequence[Hold] = (),
        open_world: bool = False,
    ) -> Callable[[H], H]:
        """It also takes `idempotency_key` and `dry_run`. `destructive` means more than adding.

        `holds` are those that its service can raise, whose `allow_` arguments it then lists.
        `open_world` means that it reaches people outside the farm, as mail does.
        """
        return self._declaring(
            policy,
            scope or self.write_scope,
            mirrors,
            variants,
            toolsets,
            read_only=False,
            destructive=destructive,
            holds=holds,
            open_world=open_world,
        )

    def _declaring(
        self,
        policy: Policy | None,
        scope: Scope | None,
        mirrors: Sequence[str],
        variants: Sequence[Variant],
        toolsets: Sequence[Toolset],
        **traits: Any,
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
                toolsets=toolsets or self.toolsets,
                arguments=types["args"],
                result=types["return"],
                handler=handler,
                **traits,
            )
            self.declared.append(tool)
            return handler

        return declare
