"""Where each kind of record lives, and the menu.

A page is offered to those whom its own route admits, so the menu repeats no policy.
"""

from dataclasses import dataclass
from functools import lru_cache

from fastapi import FastAPI
from starlette.requests import Request

from cluckwork.core.access import Policy, Role
from cluckwork.core.messages import Message, msg
from cluckwork.http.access import declared_routes
from cluckwork.oversight.kinds import KINDS

PATHS = {name: kind.page_path for name, kind in KINDS.items()}


@dataclass(frozen=True, slots=True)
class Section:
    path: str
    name: Message


@dataclass(frozen=True, slots=True)
class Group:
    name: Message
    sections: list[Section]


@dataclass(frozen=True, slots=True)
class Menu:
    daily: list[Section]  # Always in sight: on a phone, in the bar at the thumb.
    groups: list[Group]  # All the rest.


def _group(name: Message, sections: dict[str, Message]) -> Group:
    return Group(name, [Section(*each) for each in sections.items()])


_TODAY = Section("/", msg("Today"))
_GROUPS = (
    _group(
        msg("Hens and eggs"),
        {
            "/entries": msg("Entries"),
            "/stock": msg("Stock"),
            "/flocks": msg("Flocks"),
            "/supplies": msg("Supplies"),
            "/treatments": msg("Treatments"),
            "/forecast": msg("Forecast"),
        },
    ),
    _group(
        msg("Selling"),
        {
            "/orders": msg("Orders"),
            "/deliveries": msg("Deliveries"),
            "/customers": msg("Customers"),
            "/standing-orders": msg("Standing orders"),
        },
    ),
    _group(
        msg("Money"),
        {
            "/payments": msg("Payments"),
            "/owed": msg("Owed"),
            "/expenses": msg("Expenses"),
            "/suppliers": msg("Suppliers"),
            "/cash": msg("Cash"),
            "/bank": msg("Bank"),
        },
    ),
    _group(
        msg("Looking back"),
        {"/profit": msg("Profit"), "/month-end": msg("Month end"), "/activity": msg("Activity")},
    ),
)
_DAILY: dict[Role, tuple[str, ...]] = {
    "owner": ("/entries", "/orders", "/owed"),
    "manager": ("/entries", "/orders", "/owed"),
    "sales": ("/orders", "/deliveries", "/owed"),
    "worker": ("/entries", "/orders", "/deliveries"),
    "read_only": ("/entries", "/stock", "/flocks"),
}


def path_of(kind: str, id: object) -> str:
    return f"{PATHS[kind]}/{id}"


def has_page(request: Request, route_path: str) -> bool:
    return route_path in _page_policies(request.app)


def may_open(request: Request, route_path: str) -> bool:
    policies = _page_policies(request.app).get(route_path)
    return policies is not None and all(map(request.state.ctx.caller.may, policies))


def menu(request: Request) -> Menu:
    daily, groups = [_TODAY], []
    for group in _GROUPS:
        offered = [each for each in group.sections if may_open(request, each.path)]
        daily += [each for each in offered if each.path in _DAILY[request.state.ctx.caller.role]]
        if rest := [each for each in offered if each not in daily]:
            groups.append(Group(group.name, rest))
    return Menu(daily, groups)


@lru_cache(maxsize=1)
def _page_policies(app: FastAPI) -> dict[str, list[Policy]]:
    return {each.path: each.policies for each in declared_routes(app) if each.method == "GET"}
