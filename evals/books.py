"""The books as short lines of text, so that a request can say exactly what it should change."""

from collections import defaultdict
from typing import Any, TypeAlias

from evals.endpoint import Endpoint

Books: TypeAlias = dict[str, str]
GONE = "gone"
_EVER = {"date_from": "2000-01-01"}

# The tool that lists them, its arguments, what a row's line is called, and what the line says.
_LISTS: list[tuple[str, dict[str, Any], str, str]] = [
    ("list_bank_lines", {}, "bank line {date} {amount}", "{status}"),
    ("list_suppliers", {}, "owed to {name}", "{owed}"),
    ("list_products", {}, "product {name}", "tax {tax_rate}"),
    ("list_prices", {}, "price {product} for {customer} from {date_from}", "{price}"),
    ("list_sales_orders", {}, "order {order_date} {customer}", "{status} {total}"),
    ("list_payments", _EVER, "{kind} {payment_date} {customer}", "{status} {amount} {method}"),
    ("list_standing_orders", {}, "standing {customer}", "{status} {weekdays} skipping {skipped}"),
    ("list_expenses", _EVER, "expense {date} {category}", "{amount} over {spread_months}"),
    ("read_cash", {}, "{account}", "{balance}"),
    ("read_supplies", {}, "{supply}", "{on_hand}"),
    ("read_stock", {}, "stock {grade}", "{available} expired {expired} withheld {withheld}"),
    ("list_flocks", {}, "flock in {house}", "{live_birds}"),
    ("list_treatments", {}, "{kind} {flock} {date_from}", "withheld to {withheld_to}"),
    (
        "list_daily_entries",
        {"date_from": "2027-01-11"},  # An earlier entry shows in the stock.
        "entry {date} {flock}",
        "{status} eggs {total_eggs} cracked {cracked} deaths {deaths} water {water_litres}",
    ),
]


class _Row(dict[str, Any]):
    def __getitem__(self, field: str) -> str:
        value = super().__getitem__(field)
        if isinstance(value, dict):
            return str(value["amount"])
        if isinstance(value, list):
            value = ",".join(value) or None
        return "none" if value is None else f"{value}".removesuffix(".0")


async def read(owner: Endpoint) -> Books:
    lines = defaultdict(list)
    for tool, arguments, name, value in _LISTS:
        page = await owner.do(tool, **arguments)
        rows = page["items"]
        while page.get("next_cursor"):
            page = await owner.do(tool, **arguments, cursor=page["next_cursor"])
            rows += page["items"]
        for row in map(_Row, rows):
            lines[name.format_map(row)].append(value.format_map(row))
    for row in map(_Row, await owner.customers()):
        lines[f"customer {row['name']}"].append(
            f"phone {row['phone']} terms {row['payment_terms_days']}"
        )
    lines["closed through"] = [str((await owner.do("get_farm"))["closed_through"])]
    return {name: " and ".join(sorted(values)) for name, values in lines.items()}


def changes(before: Books, after: Books) -> Books:
    names = sorted(before.keys() | after.keys())
    return {name: after.get(name, GONE) for name in names if before.get(name) != after.get(name)}
