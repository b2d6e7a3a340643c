"""Voiding and archiving for the kinds that need no tool of their own: one for each write scope."""

from cluckwork.core.access import (
    COSTS_WRITE,
    ENTRIES_WRITE,
    FARM_MANAGE,
    POLICIES,
    SALES_WRITE,
    Scope,
)
from cluckwork.mcp.factories import shared_transition_tool
from cluckwork.mcp.registry import Tools, Toolset
from cluckwork.oversight.kinds import KINDS

_WITH_THEIR_OWN_TOOL = {
    *("customer", "sales_order", "payment", "product", "grade", "unit", "flock"),
    *("daily_entry", "withdrawal"),
}
_SHARED: dict[Scope, tuple[str, Toolset]] = {
    SALES_WRITE: ("transition_sales_record", "sales"),
    ENTRIES_WRITE: ("transition_production_record", "production"),
    FARM_MANAGE: ("transition_setup_record", "setup"),
    COSTS_WRITE: ("transition_expense", "costs"),
}

tools = Tools("Other records", toolsets=[])


def _add(scope: Scope, name: str, toolset: Toolset) -> None:
    kinds = [
        kind
        for kind in KINDS.values()
        if kind.moves and kind.write_scope is scope and kind.name not in _WITH_THEIR_OWN_TOOL
    ]
    if not kinds:
        return
    roles = {role for kind in kinds for move in kind.moves for role in move.policy.roles}
    fitting = [policy for policy in POLICIES if roles <= set(policy.roles)]
    shared_transition_tool(
        tools,
        name,
        "Void a mistake or change a record's state. Returns its status.",
        kinds,
        policy=min(fitting, key=lambda policy: len(policy.roles)),
        scope=scope,
        toolsets=[toolset],
        holds=["unusual"] if scope is ENTRIES_WRITE else [],  # Voiding a treatment releases eggs.
    )


for _scope, (_name, _toolset) in _SHARED.items():
    _add(_scope, _name, _toolset)
