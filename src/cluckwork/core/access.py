"""Roles, the policies over them, and scopes. A call needs a policy and a scope."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args
from uuid import UUID

from cluckwork.core.errors import Forbidden
from cluckwork.core.inputs import AnyCase
from cluckwork.core.messages import Choice, Message, any_of, msg

RoleName = Literal["owner", "manager", "sales", "worker", "read_only"]
Role = Annotated[RoleName, AnyCase]
ROLES: tuple[Role, ...] = get_args(RoleName)


@dataclass(frozen=True, slots=True)
class Policy:
    name: str
    roles: tuple[Role, ...]


ANY_ROLE = Policy("AnyRole", ROLES)
SALES_FLOW = Policy("SalesFlow", ("owner", "manager", "sales", "worker"))
SALES_ACCESS = Policy("SalesAccess", ("owner", "manager", "sales"))  # The money tier.
PRODUCTION_WRITE = Policy("ProductionWrite", ("owner", "manager", "worker"))
ADMIN_ONLY = Policy("AdminOnly", ("owner", "manager"))
OWNER_ONLY = Policy("OwnerOnly", ("owner",))
POLICIES = (ANY_ROLE, SALES_FLOW, SALES_ACCESS, PRODUCTION_WRITE, ADMIN_ONLY, OWNER_ONLY)


@dataclass(frozen=True, slots=True)
class Scope:
    name: str
    allows: Message
    usable_by: Policy


FARM_READ = Scope("farm:read", msg("Read the farm's records"), ANY_ROLE)
ENTRIES_WRITE = Scope(
    "daily-entries:write", msg("Record daily entries and medicine withdrawals"), PRODUCTION_WRITE
)
SALES_WRITE = Scope(
    "sales:write", msg("Record customers, orders, payments and credits"), SALES_FLOW
)
FARM_MANAGE = Scope(
    "farm:manage", msg("Change products, grades, units, flocks, stock and settings"), ADMIN_ONLY
)
COSTS_READ = Scope("costs:read", msg("Read expenses, profit, cash and bank lines"), ADMIN_ONLY)
COSTS_WRITE = Scope(
    "costs:write", msg("Record expenses, cash movements and bank matches"), ADMIN_ONLY
)
DETAILS_READ = Scope(
    "details:read", msg("Read contact details, notes and other typed text"), ANY_ROLE
)
SCOPES = {
    scope.name: scope
    for scope in (
        FARM_READ,
        ENTRIES_WRITE,
        SALES_WRITE,
        FARM_MANAGE,
        COSTS_READ,
        COSTS_WRITE,
        DETAILS_READ,
    )
}
READING_SCOPES = (FARM_READ, COSTS_READ, DETAILS_READ)

Via = Literal["app", "personal_token", "web", "command_line", "job"]


class MissingScope(Forbidden):
    def __init__(self, scope: Scope) -> None:
        super().__init__(
            "insufficient_scope",
            msg(
                "This needs the scope {scope}. Connect again and approve it, "
                "or use a token that has it.",
                scope=scope.name,
            ),
        )
        self.scope = scope


@dataclass(frozen=True, slots=True)
class Caller:
    """Who is acting, as read from the database for this very request."""

    user_id: UUID | None  # None for the operator at the command line.
    name: str
    role: Role
    scopes: frozenset[str]
    via: Via
    flock_ids: list[UUID] | None = None  # None means every flock.
    token_id: UUID | None = None
    connection_id: UUID | None = None
    app_name: str | None = None
    must_change_password: bool = False

    def may(self, policy: Policy) -> bool:
        return self.role in policy.roles

    def holds(self, scope: Scope) -> bool:
        return scope.name in self.scopes

    def sees_flock(self, flock_id: UUID | None) -> bool:
        return self.flock_ids is None or flock_id in self.flock_ids

    def require(self, policy: Policy, doing: Message | None = None) -> None:
        if not self.may(policy):
            raise Forbidden(
                "forbidden",
                msg(
                    "The role {role} may not {doing}. Ask someone who is {roles}.",
                    role=Choice(self.role),
                    doing=doing or msg("do this"),
                    roles=any_of(map(Choice, policy.roles)),
                ),
            )

    def require_scope(self, scope: Scope) -> None:
        if not self.holds(scope):
            raise MissingScope(scope)
