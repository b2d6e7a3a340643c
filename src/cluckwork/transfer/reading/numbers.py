"""Read a column of numbers, deciding once for the whole column what its decimal mark is."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from functools import cache

from babel import Locale, UnknownLocaleError

from cluckwork.core.messages import Remedy, msg
from cluckwork.transfer.reading.cells import (
    Cell,
    UnclearColumn,
    Unreadable,
    first_ambiguous,
    proven_style,
    show,
    without_noise,
)

MAX_LENGTH = 60
_MOST_DECIMALS_TYPED = 6
_LONGEST_SIGN = 3
_MARKS = {"point": msg("decimal point"), "comma": msg("decimal comma")}


def _style(decimal: str, thousands: str) -> re.Pattern[str]:
    # Groups of two before the last group are the Indian way: 12,34,567.
    first, group = r"[1-9]\d{0,2}", rf"[{thousands} '\u2019]"
    whole = rf"{first}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d*"
    return re.compile(rf"({whole})(?:[{decimal}](\d+))?([eE][-+]?\d\d?)?")


_STYLES = {"point": _style(".", ","), "comma": _style(",", ".")}
# A spreadsheet's accounting format shows zero as a dash beside the currency's sign.
_ACCOUNTING_ZERO = re.compile(r"[^\d\s-]{1,4} *-|- *[^\d\s-]{1,4}")
_PARTS = re.compile(r"(\D*?)([.,]?\d(?:.*\d)?)(\D*)")
# The cent sign is left out: 50¢ is not 50.
_SIGN = re.compile(r"[a-z]{0,2}[$£¥֏৳฿៛\u20a0-\u20c0]")


def read_numbers(
    cells: Collection[Cell],
    *,
    style: str | None,
    currency: str | None = None,
    decimals: int | None = None,
) -> dict[Cell, Decimal | Unreadable]:
    """Read each distinct cell.

    `currency` allows signs beside the digits. `decimals` is how many the column's values
    usually have, where that is known, which can settle a column that is otherwise ambiguous.
    """
    results: dict[Cell, Decimal | Unreadable] = {}
    readings: dict[Cell, dict[str, Decimal]] = {}
    for cell in cells:
        if isinstance(cell, Decimal):
            results[cell] = cell
            continue
        digits, sign = _split(str(cell))
        readings[cell] = _readings(digits) if not sign or _is_sign(sign, currency) else {}
        if readings[cell] and sign and sign not in own_signs(currency):
            cause = msg(
                "{cell} is not in the same currency as the farm. Convert it to {currency} or, if "
                "it is that already, take the sign off.",
                cell=show(cell),
                currency=currency,
            )
            raise UnclearColumn(cell, cause)

    style = style or proven_style(readings) or _settle(readings, decimals)
    for cell, styles in readings.items():
        if style in styles:
            results[cell] = styles[style]
            continue
        if styles:
            wanted = msg("written with this column's {mark}", mark=_MARKS[style])
        else:
            wanted = msg("an amount in {code}", code=currency) if currency else msg("a number")
        results[cell] = Unreadable(msg("{cell} is not {wanted}.", cell=show(cell), wanted=wanted))
    return results


def proven_mark(cells: Collection[Cell]) -> str | None:
    return proven_style({c: _readings(_split(c)[0]) for c in cells if isinstance(c, str)})


def possible_numbers(cell: Cell) -> set[Decimal]:
    """What a cell could mean with either decimal mark, whatever short sign stands beside it."""
    if not isinstance(cell, str):
        return {cell} if isinstance(cell, Decimal) else set()
    digits, sign = _split(cell)
    return set(_readings(digits).values()) if len(sign) <= _LONGEST_SIGN else set()


def _split(text: str) -> tuple[str, str]:
    """Separate the digits, with their minus, from whatever else stands beside them."""
    # This makes full-width digits and no-break spaces plain, but also the ² of 5².
    plain = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    if _ACCOUNTING_ZERO.fullmatch(plain):
        plain = plain.replace("-", "0")
    odd_digits = any(char.isnumeric() and not char.isdecimal() for char in text)
    if len(plain) > MAX_LENGTH or odd_digits or not (parts := _PARTS.fullmatch(plain)):
        return "", ""
    before, digits, after = parts.groups()
    if before[-1:].isalpha() and digits[0] == ".":  # the full stop of "Ksh.500"
        digits = digits[1:]
    minus_after = "-" in after and not after.startswith(".")  # "500.-" is a round 500
    negative = "-" in before or minus_after or ("(" in before and ")" in after)
    sign = (before + " " + after).strip(" ()+-.").casefold()
    return ("-" if negative else "") + digits, sign


def _readings(digits: str) -> dict[str, Decimal]:
    minus, unsigned = ("-", digits[1:]) if digits.startswith("-") else ("", digits)
    found = {}
    for style, pattern in _STYLES.items():
        if unsigned and (match := pattern.fullmatch(unsigned)):
            whole, fraction, exponent = match.groups("")
            if exponent and not whole.isdecimal() and whole:  # Nobody groups a mantissa.
                continue
            whole = "".join(filter(str.isdecimal, whole))
            found[style] = Decimal(f"{minus}{whole}.{fraction}{exponent}")
            if len(fraction) > _MOST_DECIMALS_TYPED:
                found[style] = without_noise(found[style])
    return found


def _settle(readings: dict[Cell, dict[str, Decimal]], decimals: int | None) -> str:
    """Choose a style for a column in which every number can be read both ways."""
    example = first_ambiguous(readings)
    if example is None:
        return "point"
    numbers = [styles for styles in readings.values() if styles]
    if decimals == 0:
        fitting = [s for s in _STYLES if all(n[s] == n[s].to_integral_value() for n in numbers)]
        if len(fitting) == 1:
            return fitting[0]
    elif decimals and all(n["point"].as_tuple().exponent == -decimals for n in numbers):
        return "point"
    point, comma = (f"{readings[example][style].normalize():f}" for style in _STYLES)
    cause = msg(
        "{cell} could be {point} or {comma}, and nothing in the file settles it.",
        cell=show(example),
        point=point,
        comma=comma,
    )
    remedies = (
        Remedy(msg("For {number}", number=number), "decimal", style, mark)
        for number, (style, mark) in zip((point, comma), _MARKS.items(), strict=True)
    )
    raise UnclearColumn(example, cause, *remedies)


def _is_sign(sign: str, currency: str | None) -> bool:
    return currency is not None and (sign in own_signs(currency) or bool(_SIGN.fullmatch(sign)))


@cache
def own_signs(currency: str | None) -> frozenset[str]:
    """A currency's code, and its symbol abroad and at home, such as Ksh or kr."""
    if currency is None:
        return frozenset()
    signs = {currency}
    for name in ("en", f"und_{currency[:2]}"):
        try:
            signs.add(Locale.parse(name).currency_symbols.get(currency, currency))
        except UnknownLocaleError:
            continue
    signs = {unicodedata.normalize("NFKC", sign).strip(".").casefold() for sign in signs}
    symbols = {sign[-1] for sign in signs if _SIGN.fullmatch(sign)}  # $, A$ and AU$ are all AUD.
    return frozenset(signs | {currency[:n].casefold() + s for s in symbols for n in range(3)})
