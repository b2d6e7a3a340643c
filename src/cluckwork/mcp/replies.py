"""What of a service's value a model may see.

Any worker or imported file can write instructions into a note, so a text field is left out of a
reply unless it is listed here. List only names, and text that Cluckwork itself writes.
"""

import dataclasses
from functools import cache, reduce
from operator import or_
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

from typing_extensions import TypedDict, is_typeddict

from cluckwork.commerce.customers import CustomerName
from cluckwork.commerce.orders.records import Order, OrderLine
from cluckwork.commerce.payments.posting import Allocation
from cluckwork.commerce.payments.records import Payment
from cluckwork.commerce.products import Product
from cluckwork.commerce.receivables.aging import CustomerAging
from cluckwork.commerce.receivables.balances import Balance
from cluckwork.commerce.receivables.statement import Statement, StatementEntry
from cluckwork.commerce.receivables.summary import SalesGroup
from cluckwork.core.money import Money
from cluckwork.core.paging import Page
from cluckwork.core.upserts import SavedItem
from cluckwork.identity.farms import FarmSettings
from cluckwork.oversight.farm import Overview
from cluckwork.oversight.history import Facts, HistoryEvent
from cluckwork.oversight.transitions import Transition
from cluckwork.production import report
from cluckwork.production.entries.counts import GradeLine
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.flocks import Flock
from cluckwork.production.grades import Grade
from cluckwork.production.stock import levels, tracing
from cluckwork.production.stock.lots import EggLot
from cluckwork.production.units import Measure, Unit
from cluckwork.production.withdrawals import Withdrawal

# A class's entry also holds for its subclasses.
SHOWN_TEXT: dict[type, str] = {
    Money: "amount currency",
    Page: "next_cursor",
    SavedItem: "name",
    FarmSettings: "name currency timezone locale",
    Overview: "user scopes missing_scopes",
    CustomerName: "name",
    Product: "name grade unit",
    Order: "reference customer",
    OrderLine: "product unit",
    Payment: "customer",
    Allocation: "reference",
    Balance: "customer",
    CustomerAging: "customer",
    Statement: "customer",
    StatementEntry: "reference",
    SalesGroup: "name",
    Grade: "name",
    Unit: "name",
    Measure: "unit",
    Flock: "name",
    DailyEntry: "flock warning",
    GradeLine: "grade unit",
    EggLot: "grade flock",
    Withdrawal: "flock",
    levels.GradeStock: "grade",
    levels.InUnit: "unit",
    report.FlockFigures: "flock",
    report.GradeFigures: "grade",
    tracing.Delivery: "reference customer",
    tracing.Origin: "flock grade",
    HistoryEvent: "action user app changed",
    Facts: "name customer flock grade unit",
    Transition: "blocked_by message",
}
# Safe, but not worth their tokens on every line of a page of orders.
_LEFT_OUT: dict[type, str] = {OrderLine: "grade_id list_price"}


@cache
def reply_type(value_type: Any) -> Any:
    """The type with only the fields that a model may see.

    Pydantic serialises the fields that a type declares, so values need no copying into it.
    """
    origin, arguments = get_origin(value_type), get_args(value_type)
    if dataclasses.is_dataclass(origin or value_type) or is_typeddict(value_type):
        return _record(value_type)
    if origin is Annotated:
        return Annotated[reply_type(arguments[0]), *arguments[1:]]
    if origin is list:
        return list[reply_type(arguments[0])]  # type: ignore[misc]
    if origin in (Union, UnionType):
        options = [each for each in arguments if each is not NoneType]
        # Pydantic picks a union's member by class, and would fall back to showing everything.
        if len(options) > 1 and any(reply_type(each) != each for each in options):
            raise TypeError(f"Every field of a member of {value_type} must be shown.")
        return reduce(or_, map(reply_type, arguments))
    if origin is dict or value_type in (Any, dict, list, object):
        raise TypeError(f"A reply cannot hold {value_type}, whose contents cannot be reviewed.")
    return value_type


def _record(value_type: Any) -> Any:
    cls = get_origin(value_type) or value_type
    shown, left_out = _listed(SHOWN_TEXT, cls), _listed(_LEFT_OUT, cls)
    hints = get_type_hints(cls, include_extras=True)
    own = {name: _filled(hint, value_type) for name, hint in hints.items()}
    fields = {
        name: reply_type(hint)
        for name, hint in own.items()
        if name not in left_out and (name in shown or not _is_text(hint))
    }
    if fields == own:
        return value_type
    if is_typeddict(cls):
        return TypedDict(cls.__name__, fields, total=False)  # type: ignore[operator]
    return dataclasses.make_dataclass(cls.__name__, fields.items(), slots=True)


def _listed(table: dict[type, str], cls: type) -> set[str]:
    return {name for base in cls.__mro__ for name in table.get(base, "").split()}


def _is_text(hint: Any) -> bool:
    wrappers = (list, Union, UnionType, Annotated)
    return hint is str or (get_origin(hint) in wrappers and any(map(_is_text, get_args(hint))))


def _filled(hint: Any, owner: Any) -> Any:
    """The hint with its type variable filled in from `Page[X]`, or from a base like it."""
    if not (isinstance(hint, TypeVar) or getattr(hint, "__parameters__", None)):
        return hint
    (argument,) = get_args(owner) or get_args(owner.__orig_bases__[0])
    return argument if isinstance(hint, TypeVar) else hint[argument]
