"""Money and dates as a locale writes them, for pages and for documents."""

import re
from copy import copy
from datetime import date
from decimal import Decimal
from functools import lru_cache

from babel import Locale, dates

from cluckwork.core.money import Money

# CLDR parts a currency's letters from the digits, and Babel does not.
_LETTER_AT_DIGIT = re.compile(r"(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")

parsed = lru_cache(maxsize=256)(Locale.parse)


@lru_cache(maxsize=4096)
def money(value: Money, locale: str) -> str:
    pattern = copy(parsed(locale).currency_formats["standard"])
    # The amount has ISO 4217's precision. Babel's own table would round some currencies.
    digits = len(value.amount.partition(".")[2])
    pattern.frac_prec = (digits, digits)
    text = pattern.apply(
        Decimal(value.amount), parsed(locale), value.currency, currency_digits=False
    )
    return _LETTER_AT_DIGIT.sub("\N{NO-BREAK SPACE}", text)


@lru_cache(maxsize=4096)
def day(value: date, locale: str) -> str:
    return dates.format_date(value, "medium", parsed(locale))
