# ruff: noqa: E501
from tests.guards.calls import Row
from tests.guards.rows import COSTS_READ, COSTS_WRITE, ENTRIES, READ, WHY, record_rows

ORDER = 50
BOTH = f"{READ} {COSTS_READ}"
FEED = {"kind": "feed", "unit": "kg"}
BOUGHT = [{"supply_id": "@supply", "quantity": "2", "amount": "7"}]


# fmt: off
def _moves(kind, path):
    spare, old, move = f"@spare_{kind}", f"@archived_{kind}", f"transition_expense kind={kind}"
    return [
        Row("OM...", COSTS_WRITE, f"POST {path}/{spare}/archive", f"{move} id={spare} to=archived"),
        Row("OM...", COSTS_WRITE, f"POST {path}/{old}/activate", f"{move} id={old} to=active"),
        Row("OM...", COSTS_WRITE, f"DELETE {path}/{spare}", f"{move} id={spare} to=deleted"),
    ]


def _named(kind, path, added_as):
    return [
        Row("OM...", COSTS_READ, f"GET {path}"),
        Row("OM...", COSTS_READ, f"GET {path}/@{kind}"),
        Row("OM...", COSTS_WRITE, f"POST {path}", *added_as),
        Row("OM...", COSTS_WRITE, f"PATCH {path}/@spare_{kind}", None, {"version": 1, "name": "New"}),
        *_moves(kind, path),
        *record_rows("OM...", kind, f"{path}/@{kind}", scope=BOTH),
    ]


def _voidable(kind, path):
    return [
        Row("OM...", COSTS_WRITE, f"POST {path}/@{kind}/void", f"transition_expense kind={kind} id=@{kind} to=voided", WHY),
        *record_rows("OM...", kind, f"{path}/@{kind}", scope=BOTH),
    ]


ROWS = [
    Row("OMSWR", READ, "GET /supplies"),
    Row("OMSWR", READ, "GET /supplies/@supply"),
    Row("OM...", COSTS_WRITE, "POST /supplies", "save_supplies", {"name": "New"} | FEED),
    Row("OM...", COSTS_WRITE, "PATCH /supplies/@spare_supply", "save_supplies id=@spare_supply", {"version": 1, "name": "New"}),
    *_moves("supply", "/supplies"),
    *record_rows("OMSWR", "supply", "/supplies/@supply"),
    Row("OMSWR", READ, "GET /reports/supplies", "read_supplies"),
    Row("OMSWR", READ, "GET /reports/supplies", "read_supplies", {"supply_id": "@supply"}),
    Row("OM.W.", ENTRIES, "POST /supply-uses", "record_supply_use", {"supply_id": "@supply", "quantity": "3", "flock_id": "@flock"}),
    Row("OMSWR", READ, "GET /supply-uses"),
    Row("OMSWR", READ, "GET /supply-uses/@supply_use"),
    # A worker may void only their own, which the service decides.
    Row("OM...", ENTRIES, "POST /supply-uses/@supply_use/void", "transition_production_record kind=supply_use id=@supply_use to=voided", WHY),
    *record_rows("OMSWR", "supply_use", "/supply-uses/@supply_use"),

    Row("OM...", COSTS_READ, "GET /suppliers", "list_suppliers"),
    Row("OM...", COSTS_READ, "GET /suppliers/@supplier", "list_suppliers"),
    Row("OM...", COSTS_WRITE, "POST /suppliers", "save_suppliers", {"name": "New"}),
    Row("OM...", COSTS_WRITE, "PATCH /suppliers/@spare_supplier", "save_suppliers id=@spare_supplier", {"version": 1, "name": "New"}),
    *_moves("supplier", "/suppliers"),
    *record_rows("OM...", "supplier", "/suppliers/@supplier", scope=BOTH),
    *_named("expense_category", "/expense-categories", ("add_category_or_account kind=category", {"name": "New"})),
    *_named("money_account", "/money-accounts", ("add_category_or_account", {"name": "New", "kind": "bank"})),

    Row("OM...", COSTS_WRITE, "POST /expenses", "record_expense", {"category_id": "@expense_category", "supplier_id": "@supplier", "lines": BOUGHT}),
    Row("OM...", COSTS_READ, "GET /expenses", "list_expenses"),
    Row("OM...", COSTS_READ, "GET /expenses", "list_expenses", {"unpaid": True, "supplier_id": "@supplier"}),
    Row("OM...", COSTS_READ, "GET /expenses/@expense", "list_expenses"),
    *_voidable("expense", "/expenses"),
    Row("OM...", COSTS_WRITE, "POST /supplier-payments", "pay_supplier", {"expense_id": "@expense", "amount": "7"}),
    Row("OM...", COSTS_READ, "GET /supplier-payments"),
    Row("OM...", COSTS_READ, "GET /supplier-payments/@supplier_payment"),
    *_voidable("supplier_payment", "/supplier-payments"),
    Row("OM...", COSTS_READ, "GET /reports/profit", "read_profit"),

    Row("OM...", COSTS_READ, "GET /reports/cash", "read_cash"),
    Row("OM...", COSTS_READ, "GET /reports/cash", "read_cash", {"account_id": "@money_account"}),
    Row("OM...", COSTS_READ, "GET /money-accounts/@money_account/movements"),
    Row("OM...", COSTS_WRITE, "POST /cash-movements", "record_cash_movement", {"kind": "count", "amount": "7", "account_id": "@money_account"}),
    Row("OM...", COSTS_READ, "GET /cash-movements"),
    Row("OM...", COSTS_READ, "GET /cash-movements/@cash_movement"),
    *_voidable("cash_movement", "/cash-movements"),
]
# fmt: on
PAGES = {
    "/supplies(/uses)?(/ID(/history)?)?": "OMSWR",
    "/supplies/uses/(new|ID/void)": "OM.W.",
    "/(supplies|suppliers|expenses|cash|profit)(/.*)?": "OM...",
}
PAGE_RECORDS = {
    "/supplies": ["supply"],
    "/supplies/uses": ["supply_use"],
    "/suppliers": ["supplier"],
    "/suppliers/payments": ["supplier_payment"],
    "/expenses": ["expense"],
    "/expenses/categories": ["expense_category"],
    "/cash/accounts": ["money_account"],
    "/cash/movements": ["cash_movement"],
}
WITHOUT_A_TOOL = {
    **dict.fromkeys(
        ["list_supplies", "get_supply", "list_supply_uses", "get_supply_use"],
        "read_supplies gives each supply's units and its latest uses.",
    ),
    **dict.fromkeys(
        ["list_expense_categories", "get_expense_category"],
        "record_expense names every category when it does not know one.",
    ),
    **dict.fromkeys(
        [
            *("list_money_accounts", "get_money_account", "list_account_movements"),
            *("list_supplier_payments", "get_supplier_payment"),
            *("list_cash_movements", "get_cash_movement"),
        ],
        "read_cash gives the accounts, and the latest records that moved one.",
    ),
    **dict.fromkeys(
        ["update_expense_category", "update_money_account"], "Renaming is rare, and has its page."
    ),
}
NOT_FREE_TEXT = {
    *("supply_id", "supplier_id", "category_id", "account_id", "to_account_id", "tax_rate_id"),
    *("quantity", "size", "kg_per_unit", "tax"),
}
REVIEWED_TEXT = {"supply", "supplier", "category", "account", "to_account"}
NOT_PAGED = {"cluckwork_read_cash"}
NOT_EXPORTED = {
    "supply_lots": "It is the lines of standing expenses, less the supply-costs.",
    "expense_parts": "It follows from each expense and its months.",
    "account_days": "It is the sum of the account-movements.",
}


async def _add_with_kind(books, kind, path, fields):
    """As `add_named`, for records that have a field called `kind`."""
    for part in (kind, f"spare_{kind}", f"archived_{kind}"):
        books.ids[part] = await books.write(path, name=books.name(part), **fields)
    await books.write(f"{path}/{books.ids[f'archived_{kind}']}/archive")


async def write_up(books):
    ids, write = books.ids, books.write
    await _add_with_kind(books, "supply", "/supplies", FEED)
    await books.add_named("supplier")
    await books.add_named("expense_category", "/expense-categories")
    await _add_with_kind(books, "money_account", "/money-accounts", {"kind": "bank"})
    await write(f"/suppliers/{ids['supplier']}", "PATCH", version=1)
    lines = [{"supply_id": ids["supply"], "quantity": "100", "amount": "400"}]
    ids["expense"] = await write("/expenses", supplier_id=ids["supplier"], lines=lines)

    async def add(path, **fields):
        """One that is voided, and one that stands."""
        await write(f"{path}/{await write(path, **fields)}/void")
        return await write(path, **fields)

    await add("/expenses", category_id=ids["expense_category"], amount="6", paid_by="cash")
    ids["supply_use"] = await add("/supply-uses", supply_id=ids["supply"], quantity="8")
    ids["supplier_payment"] = await add(
        "/supplier-payments", supplier_id=ids["supplier"], amount="20"
    )
    ids["cash_movement"] = await add(
        "/cash-movements", kind="deposit", amount="9", account_id=ids["money_account"]
    )


async def move_money(books):
    """Change what the supply cost, and every other cost, but no quantity."""
    owner, ids = books.farm.owner, books.ids
    await owner.post(f"/expenses/{ids['expense']}/void", reason="The price was wrong")
    lines = [{"supply_id": ids["supply"], "quantity": "100", "amount": "900"}]
    await owner.post("/expenses", supplier_id=ids["supplier"], lines=lines)
    await owner.post("/supplier-payments", supplier_id=ids["supplier"], amount="50")
    await owner.post("/cash-movements", kind="count", amount="3")


async def fill_site(farm, markup):
    post, typed = farm.owner.post, {"reference": markup, "note": markup}
    texts = dict.fromkeys(("name", "phone", "email", "address", "tax_number", "note"), markup)
    await post("/suppliers", **texts)
    await post("/expense-categories", name=markup)
    await post("/money-accounts", name=markup, kind="bank")
    packs = [{"name": f"{markup} pack", "size": "5"}]
    await post("/supplies", name=markup, kind="feed", unit=markup, packs=packs)
    lines = [{"supply_id": markup, "quantity": "10", "amount": "4321.09"}]
    bill = await post("/expenses", category_id=markup, supplier_id=markup, lines=lines, **typed)
    await post("/expenses", category_id=markup, amount="5", flock_id=markup, paid_by="cash")
    await post("/supplier-payments", expense_id=bill["id"], amount="9", account_id=markup, **typed)
    await post("/supply-uses", supply_id=markup, quantity="12", flock_id=markup, note=markup)
    await post("/cash-movements", kind="transfer", amount="2", to_account_id=markup, **typed)
    await post("/cash-movements", kind="count", amount="1", account_id=markup)
    for path, fields in {
        "/suppliers": {},
        "/expense-categories": {},
        "/money-accounts": {"kind": "cash"},
        "/supplies": FEED,
    }.items():
        await post(f"{path}/{(await post(path, name='Old', **fields))['id']}/archive")
