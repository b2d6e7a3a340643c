"""The filters and names that every template may use."""

from collections.abc import Callable
from typing import Any, get_args

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from cluckwork.commerce.orders.records import DiscountReason
from cluckwork.commerce.payments.records import Method
from cluckwork.core import access
from cluckwork.core.messages import Choice, FieldName, Message
from cluckwork.core.translation import LANGUAGES, catalogue
from cluckwork.identity import passwords
from cluckwork.oversight.kinds import KINDS
from cluckwork.web import formats, language, places, wording
from cluckwork.web.assets import asset_url
from cluckwork.web.changes import changes
from cluckwork.web.confirmations import confirmation_of


def choices_of(annotated_literal: Any) -> tuple[str, ...]:
    return get_args(get_args(annotated_literal)[0])


def _given_the_farm(function: Callable[..., Any]) -> Callable[..., Any]:
    @pass_context
    def apply(page: Context, *args: Any) -> Any:
        return function(page["ctx"] and page["ctx"].farm, *args)

    return apply


def _given_the_request(function: Callable[..., Any]) -> Callable[..., Any]:
    @pass_context
    def apply(page: Context, *args: Any) -> Any:
        return function(page["request"], *args)

    return apply


@pass_context
def printable(page: Context, value: object) -> object:
    """A message is worded for the page's reader wherever a template prints it."""
    if isinstance(value, Message | Choice | FieldName):
        ctx = page.get("ctx")
        return wording.worded(ctx and ctx.farm, value)
    return value


def _filled_in(page: Context, text: str, values: dict[str, object]) -> Markup:
    """The text is ours, from a template or a catalogue. The values are escaped."""
    return Markup(text) % {name: printable(page, value) for name, value in values.items()}


@pass_context
def _gettext(page: Context, text: str, /, **values: object) -> Markup:
    return _filled_in(page, catalogue(language.current.get()).gettext(text), values)


@pass_context
def _ngettext(page: Context, one: str, many: str, count: int, /, **values: object) -> Markup:
    text = catalogue(language.current.get()).ngettext(one, many, count)
    return _filled_in(page, text, {"num": count} | values)


@pass_context
def _pgettext(page: Context, context: str, text: str, /, **values: object) -> Markup:
    return _filled_in(page, catalogue(language.current.get()).pgettext(context, text), values)


@pass_context
def _may(page: Context, policy: access.Policy) -> bool:
    return bool(page["ctx"].caller.may(policy))


_FOR_A_FARM = (*formats.FOR_A_FARM, changes, wording.counted, wording.explained, wording.worded)
FILTERS: dict[str, Callable[..., Any]] = {
    **{each.__name__: _given_the_farm(each) for each in _FOR_A_FARM},
    "exact": formats.exact,
    "words": wording.words,
    "sentence_case": wording.sentence_case,
}
GLOBALS: dict[str, Any] = {
    "asset_url": asset_url,
    "may": _may,
    "path_of": places.path_of,
    "PATHS": places.PATHS,
    "menu": _given_the_request(places.menu),
    "may_open": _given_the_request(places.may_open),
    "confirmation_of": confirmation_of,
    "gettext": _gettext,
    "ngettext": _ngettext,
    "pgettext": _pgettext,
    "LANGUAGES": LANGUAGES,
    "SCOPES": access.SCOPES,
    "MIN_PASSWORD_LENGTH": passwords.MIN_LENGTH,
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
