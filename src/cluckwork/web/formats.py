"""Money, numbers and dates as the farm's locale writes them."""

from datetime import date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from babel import dates, numbers

from cluckwork.core import formats
from cluckwork.core.context import Farm
from cluckwork.core.money import Money
from cluckwork.core.translation import SOURCE_LANGUAGE
from cluckwork.web import language


def money(farm: Farm, value: Money) -> str:
    return formats.money(value, farm.locale)


def number(farm: Farm, value: int | Decimal) -> str:
    return numbers.format_decimal(value, locale=formats.parsed(farm.locale))


def percent(farm: Farm, rate: float | None) -> str:
    if rate is None:
        return "\N{EN DASH}"
    return numbers.format_percent(rate, "#,##0.0%", formats.parsed(farm.locale))


def _date_locale(farm: Farm) -> str:
    """Months and weekdays are words, so a reader of a translation gets them in their language."""
    reading = language.current.get()
    return (
        farm.locale
        if reading in (SOURCE_LANGUAGE, formats.parsed(farm.locale).language)
        else reading
    )


def day(farm: Farm, value: date) -> str:
    return formats.day(value, _date_locale(farm))


def short_day(farm: Farm, value: date) -> str:
    return dates.format_skeleton("MMMd", value, locale=formats.parsed(_date_locale(farm)))


def long_day(farm: Farm, value: date) -> str:
    return dates.format_date(value, "full", formats.parsed(_date_locale(farm)))


def moment(farm: Farm, value: datetime) -> str:
    local = value.astimezone(ZoneInfo(farm.timezone))
    time = dates.format_time(local.time(), "short", locale=formats.parsed(farm.locale))
    return f"{day(farm, local.date())}, {time}"


def decimal_mark(farm: Farm) -> str:
    """The one to type. A few locales write a third mark, which a keypad may lack."""
    return "," if numbers.get_decimal_symbol(formats.parsed(farm.locale)) == "," else "."


def group_mark(farm: Farm) -> str:
    return numbers.get_group_symbol(formats.parsed(farm.locale))


def exact(value: Money) -> Decimal:
    return Decimal(value.amount)


FOR_A_FARM = (money, number, percent, day, short_day, long_day, moment)
