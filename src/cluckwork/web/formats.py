"""Money, numbers and dates as the farm's locale writes them."""

import re
from copy import copy
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from zoneinfo import ZoneInfo

from babel import Locale, dates, numbers

from cluckwork.core.context import Farm
from cluckwork.core.money import Money
from cluckwork.core.translation import SOURCE_LANGUAGE
from cluckwork.web import language

# CLDR parts a currency's letters from the digits, and Babel does not.
_LETTER_AT_DIGIT = re.compile(r"(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")
_locale = lru_cache(maxsize=256)(Locale.parse)


def money(farm: Farm, value: Money) -> str:
    return _money(value, farm.locale)


@lru_cache(maxsize=4096)
def _money(value: Money, locale: str) -> str:
    pattern = copy(_locale(locale).currency_formats["standard"])
    # The amount has ISO 4217's precision. Babel's own table would round some currencies.
    digits = len(value.amount.partition(".")[2])
    pattern.frac_prec = (digits, digits)
    text = pattern.apply(
        Decimal(value.amount), _locale(locale), value.currency, currency_digits=False
    )
    return _LETTER_AT_DIGIT.sub("\N{NO-BREAK SPACE}", text)


def number(farm: Farm, value: int | Decimal) -> str:
    return numbers.format_decimal(value, locale=_locale(farm.locale))


def percent(farm: Farm, rate: float | None) -> str:
    if rate is None:
        return "\N{EN DASH}"
    return numbers.format_percent(rate, "#,##0.0%", _locale(farm.locale))


def _date_locale(farm: Farm) -> str:
    """Months and weekdays are words, so a reader of a translation gets them in their language."""
    reading = language.current.get()
    return farm.locale if reading in (SOURCE_LANGUAGE, _locale(farm.locale).language) else reading


def day(farm: Farm, value: date) -> str:
    return _day(value, _date_locale(farm))


@lru_cache(maxsize=4096)
def _day(value: date, locale: str) -> str:
    return dates.format_date(value, "medium", _locale(locale))


def short_day(farm: Farm, value: date) -> str:
    return dates.format_skeleton("MMMd", value, locale=_locale(_date_locale(farm)))


def long_day(farm: Farm, value: date) -> str:
    return dates.format_date(value, "full", _locale(_date_locale(farm)))


def moment(farm: Farm, value: datetime) -> str:
    local = value.astimezone(ZoneInfo(farm.timezone))
    time = dates.format_time(local.time(), "short", locale=_locale(farm.locale))
    return f"{day(farm, local.date())}, {time}"


def decimal_mark(farm: Farm) -> str:
    """The one to type. A few locales write a third mark, which a keypad may lack."""
    return "," if numbers.get_decimal_symbol(_locale(farm.locale)) == "," else "."


def group_mark(farm: Farm) -> str:
    return numbers.get_group_symbol(_locale(farm.locale))


def exact(value: Money) -> Decimal:
    return Decimal(value.amount)


FOR_A_FARM = (money, number, percent, day, short_day, long_day, moment)
