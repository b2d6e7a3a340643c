"""Seeded arguments for a schema: a valid call with a few of its fields made awkward."""

from copy import deepcopy

from tests.guards.surface import fields_of

TEXT = [
    *("", " ", "\x00", "a\x00b", "\ud800", "a\udfffb", "\u202e", "\u200b", "%", "\\", "_'\"", "-1"),
    *("é" * 200, "\ufdfa" * 200, "🥚" * 2000, "x" * 5000, "a\nb", "null", ":farm", "{0}", "٣"),
    *("00000000-0000-0000-0000-000000000000", "Large", "tray", "JPY", "../..", "Asia/Tokyo", "fr"),
]
NUMBERS = [0, 1, 2, -1, 100, 10**8, -(10**8), 2**31, 2**63 - 1, 2**63, 10**400, 1.5, 1e308, 5e-324]
AMOUNTS = ["0", "0.01", "1.005", "99.99", "1e3", "NaN", "1,500", "92233720368547758.07", "9" * 30]
DATES = [
    *("0000-01-01", "0001-01-01", "1899-12-31", "1900-01-01", "1900-01-31", "1970-01-01"),
    *("2024-02-29", "2025-02-29", "2999-12-01", "2999-12-31", "9999-12-31", "2025-01-01T00:00Z"),
]
SHAPES = [None, True, False, [], {}, [[]], [None], {"\ud800": 1}, "[]", "{}", float("inf")]
SHAPES += [r'[{"name": "\ud800"}]', r'{"\ud800": 1}', "[1e999999999]"]  # JSON sent as text.


def awkward_arguments(random, valid, schema, root, ids):
    """`ids` offers real records and dates, so that calls get past the look-ups."""
    arguments, fields = deepcopy(valid), list(fields_of(schema, root))
    for path, field in random.sample(fields, min(len(fields), random.choice([1, 1, 2, 3]))):
        _put(arguments, path.split("."), _value(random, path, field, ids))
    return arguments


def _value(random, path, field, ids):
    if random.random() < 0.15:
        return deepcopy(random.choice(SHAPES + TEXT + NUMBERS))
    if "enum" in field or field.get("type") == "boolean":
        return random.choice(field.get("enum", [True, False]))
    if field.get("format") == "date":
        return random.choice([*DATES, ids["today"]])
    if field.get("type") == "integer":
        return random.choice(NUMBERS)
    if path.endswith(("amount", "price", "limit", "percent")):
        return random.choice(AMOUNTS + NUMBERS)
    return random.choice(random.choice([TEXT, TEXT, list(ids.values())]))


def _put(holder, steps, value):
    if not isinstance(holder, dict):
        return
    step, *rest = steps
    name = step.removesuffix("[]")
    if not rest:
        holder[name] = [value] if step != name else value
    elif step == name:
        _put(holder.setdefault(name, {}), rest, value)
    elif isinstance(items := holder.setdefault(name, [{}]), list) and items:
        _put(items[0], rest, value)
