"""Three ways to make the same write. An action is the name of a REST route."""

from collections.abc import Callable
from typing import Any

from benchmarks.sections.wide.tour import Tour, route_named
from cluckwork.oversight.kinds import KINDS

Fields = dict[str, Any]
Desk = Callable[[Tour, str, object, Fields], None]

_REGISTERS = ("customer", "product", "grade", "unit", "flock")
_STATES = {move.verb: move.to for kind in KINDS.values() for move in kind.moves}
# Where the tool differs from the route: its name, what it calls the id, and what else it needs.
_TOOLS: dict[str, tuple[str, str, Fields]] = {
    "create_sales_order": ("record_sale", "", {"allow_duplicate": True}),
    "pay_order": ("record_payment", "order", {"allow_duplicate": True}),
    "pay_account": ("record_payment", "customer", {"allow_duplicate": True}),
    "create_credit_note": (
        "record_credit",
        "customer",
        {"allow_duplicate": True, "kind": "credit_note"},
    ),
    "create_refund": ("record_credit", "customer", {"allow_duplicate": True, "kind": "refund"}),
    "record_bird_movement": ("record_bird_movement", "flock", {}),
    "record_withdrawal": ("record_withdrawal", "flock", {}),
    "record_stock_movement": ("record_stock_movement", "lot", {}),
}
_IDS_IN_REST = {"customer", "product", "flock", "grade"}


def through_tools(tour: Tour, action: str, id: object, fields: Fields) -> None:
    verb, _, kind = action.partition("_")
    if verb in _STATES:
        tour.write_tool(f"transition_{kind}", {"id": id, "to": _STATES[verb]} | fields, verb)
    elif kind in _REGISTERS:
        tour.write_tool(f"save_{kind}s", {"items": [{"id": id} | fields]}, verb)
    else:
        tool, id_name, more = _TOOLS.get(action, (action, "id", {}))
        arguments = ({id_name: id} if id else {}) | fields | more
        tour.write_tool(tool, arguments, "" if tool == action else f"as {action}")


def through_routes(tour: Tour, action: str, id: object, fields: Fields) -> None:
    tour.http(*route_named(action), id, **_as_rest(fields))


def through_forms(tour: Tour, action: str, id: object, fields: Fields) -> None:
    _, path = route_named(f"{action}_form")
    typed = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in fields.items()
    }
    if lines := typed.pop("lines", None):
        typed |= {
            name: [line.get(name, "") for line in lines]
            for name in ("product", "quantity", "unit", "unit_price")
        }
        typed["action"] = "confirm" if fields.get("confirm") else ""
    if grades := typed.pop("grades", None):
        typed["grade"] = [line["grade"] for line in grades]
        typed |= {"packs": [""] * len(grades), "loose": [line["quantity"] for line in grades]}
    if action == "pay_account":
        typed["customer_id"] = id
    tour.http("GET", path, id)
    tour.form(path, id, **typed)


def _as_rest(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_rest(each) for each in value]
    if isinstance(value, dict):
        return {f"{n}_id" if n in _IDS_IN_REST else n: _as_rest(each) for n, each in value.items()}
    return value


DESKS: list[Desk] = [through_tools, through_routes, through_forms]
