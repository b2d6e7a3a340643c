"""The filters and names that every template may use."""

from collections.abc import Callable
from typing import Any, get_args

from jinja2 import pass_context
from jinja2.runtime import Context

from cluckwork.commerce.orders.records import DiscountReason
from cluckwork.commerce.payments.records import Method
from cluckwork.core import access
from cluckwork.oversight.kinds import KINDS
from cluckwork.web import formats, places, wording
from cluckwork.web.assets import asset_url
from cluckwork.web.changes import changes


def choices_of(annotated_literal: Any) -> tuple[str, ...]:
    return get_args(get_args(annotated_literal)[0])


def _given_the_farm(function: Callable[..., Any]) -> Callable[..., Any]:
    @pass_context
    def apply(page: Context, *args: Any) -> Any:
        return function(page["ctx"] and page["ctx"].farm, *args)

    return apply


@pass_context
def _may(page: Context, policy: access.Policy) -> bool:
    return bool(page["ctx"].caller.may(policy))


_FOR_A_FARM = (*formats.FOR_A_FARM, changes, wording.plain, wording.explained, wording.worded)
FILTERS: dict[str, Callable[..., Any]] = {
    **{each.__name__: _given_the_farm(each) for each in _FOR_A_FARM},
    "exact": formats.exact,
    "words": wording.words,
}
GLOBALS: dict[str, Any] = {
    "asset_url": asset_url,
    "may": _may,
    "path_of": places.path_of,
    "PATHS": places.PATHS,
    "SECTIONS": places.SECTIONS,
    "KINDS": KINDS,
    "METHODS": choices_of(Method),
    "DISCOUNT_REASONS": choices_of(DiscountReason),
    "ANY_ROLE": access.ANY_ROLE,
    "SALES_FLOW": access.SALES_FLOW,
    "SALES_ACCESS": access.SALES_ACCESS,
    "PRODUCTION_WRITE": access.PRODUCTION_WRITE,
    "ADMIN_ONLY": access.ADMIN_ONLY,
    "OWNER_ONLY": access.OWNER_ONLY,
}
