"""Every write to the books, in an order in which each is allowed. It can be told again."""

import secrets
from collections.abc import Callable
from typing import Any

from benchmarks.samples import days_ago
from benchmarks.sections.wide.desks import Desk, through_forms
from benchmarks.sections.wide.tour import Tour

Do = Callable[..., None]

_WHY = {"reason": "Entered by mistake"}
_CASH = {"amount": "1.00", "method": "cash"}


def tell(tour: Tour, desk: Desk) -> None:
    def do(action: str, id: object = None, /, **fields: Any) -> None:
        desk(tour, action, id, fields)

    _registers(tour, do)
    _stock(tour, do)
    _sales(tour, do)
    _money(tour, do)
    _entries(tour, do, edits_drafts=desk is through_forms)
    do("update_farm", version=tour.untimed("/farm")["version"], name=_new_name())


def _registers(tour: Tour, do: Do) -> None:
    flock = {"placement_date": days_ago(10), "initial_count": 100}
    required = {"customer": {}, "product": {}, "grade": {}, "unit": {"eggs": 6}, "flock": flock}
    for kind, fields in required.items():
        do(f"create_{kind}", name=_new_name(), **fields)
        id = tour.newest(kind)
        do(f"update_{kind}", id, version=1, name=_new_name())
        if kind == "flock":
            do("deplete_flock", id)
        for verb in ("archive", "activate", "delete"):
            do(f"{verb}_{kind}", id)


def _sales(tour: Tour, do: Do) -> None:
    products = tour.untimed("/products")["items"][:2]  # Of the grade that was just stocked.
    lines = [{"product": product["id"], "quantity": 2} for product in products]

    def sell(confirm: bool) -> str:
        do(
            "create_sales_order",
            customer=tour.samples.largest_customer,
            lines=lines,
            confirm=confirm,
        )
        return tour.newest("sales_order")

    do("cancel_sales_order", sell(confirm=False))
    do("delete_sales_order", sell(confirm=False))
    order = sell(confirm=False)
    do("update_sales_order", order, version=1, lines=lines[:1])
    do("confirm_sales_order", order)
    do("pay_order", order, **_CASH)
    do("void_payment", tour.newest("payment"), **_WHY)
    do("void_sales_order", order, **_WHY)
    do("void_sales_order", sell(confirm=True), **_WHY)


def _money(tour: Tour, do: Do) -> None:
    do("pay_account", tour.samples.debtors[0], **_CASH)
    do("create_credit_note", tour.samples.debtors[0], amount="1.00", **_WHY)
    do("create_customer", name=_new_name())
    newcomer = tour.newest("customer")
    do("pay_account", newcomer, keep_surplus_as_credit=True, **_CASH)
    do("create_refund", newcomer, **_CASH, **_WHY)


def _entries(tour: Tour, do: Do, edits_drafts: bool) -> None:
    flock, grade = _first(tour, "/flocks"), _first(tour, "/grades")

    def counts(eggs: int) -> dict[str, Any]:
        return {"grades": [{"grade": grade, "quantity": eggs}], "deaths": 1}

    def draft() -> str:
        do("record_daily_entry", flock=flock, date=days_ago(0), submit=False, **counts(100))
        return tour.newest("daily_entry")

    entry = draft()
    if edits_drafts:
        do("replace_daily_entry", entry, version=1, **counts(110))
    do("delete_daily_entry", entry)
    entry = draft()
    do("submit_daily_entry", entry)
    version = tour.untimed(f"/daily-entries/{entry}")["version"]
    do("correct_daily_entry", entry, version=version, **counts(120), **_WHY)
    do("void_daily_entry", entry, **_WHY)


def _stock(tour: Tour, do: Do) -> None:
    flock = _first(tour, "/flocks")
    do("record_bird_movement", flock, kind="cull", birds=1, **_WHY)
    do("record_withdrawal", flock, date_from=days_ago(3), date_to=days_ago(0))
    do("void_withdrawal", tour.newest("withdrawal"), **_WHY)
    do("add_egg_lot", grade=_first(tour, "/grades"), quantity=300)
    do("record_stock_movement", tour.newest("egg_lot"), kind="breakage", quantity=6, **_WHY)


def _first(tour: Tour, path: str) -> str:
    return tour.untimed(path)["items"][0]["id"]


def _new_name() -> str:
    return f"New {secrets.token_hex(4)}"
