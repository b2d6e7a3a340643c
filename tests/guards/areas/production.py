# ruff: noqa: E501
from tests.guards.calls import Row
from tests.guards.rows import (
    DAYS,
    ENTRIES,
    GRADES,
    MANAGE,
    PLACED,
    READ,
    WHY,
    named_rows,
    record_rows,
)

ORDER = 10
SOME = {"grade_id": "@grade", "quantity": 3}
# fmt: off
ROWS = [
    Row("OMSWR", READ, "GET /daily-entries", "list_daily_entries"),
    Row("OMSWR", READ, "GET /daily-entries/@entry", "list_daily_entries flock=@flock"),
    Row("OM.W.", ENTRIES, "POST /daily-entries", "record_daily_entry", {"flock_id": "@flock", "grades": GRADES, "submit": True}),
    Row("OM.W.", ENTRIES, "POST /daily-entries/@draft_entry/submit", "transition_daily_entry id=@draft_entry to=submitted"),
    Row("OM.W.", ENTRIES, "DELETE /daily-entries/@draft_entry", "transition_daily_entry id=@draft_entry to=deleted"),
    Row("OM...", ENTRIES, "POST /daily-entries/@entry/void", "transition_daily_entry id=@entry to=voided", WHY),
    Row("OM.W.", ENTRIES, "POST /gradings", "record_grading", {"flock_id": "@flock", "grades": [{"grade_id": "@grade", "quantity": 2}]}),
    Row("OM.W.", ENTRIES, "POST /daily-entries/@worker_entry/correct", "correct_daily_entry id=@worker_entry", {"version": 1, "deaths": 1} | WHY),
    Row("OMSWR", READ, "GET /reports/production", "read_production", {"group_by": "flock"}),
    Row("OMSWR", READ, "GET /reports/production", "read_production", {"group_by": "day", "flock_id": "@flock"}),
    Row("OMSWR", READ, "GET /withdrawals", "list_withdrawals"),
    Row("OMSWR", READ, "GET /withdrawals/@withdrawal", "list_withdrawals flock=@flock"),
    Row("OM.W.", ENTRIES, "POST /flocks/@flock/withdrawals", "record_withdrawal flock=@flock", DAYS),
    Row("OM...", ENTRIES, "POST /withdrawals/@withdrawal/void", "transition_withdrawal id=@withdrawal to=voided", WHY),
    Row("OM...", ENTRIES, "POST /withdrawals/@withdrawal/correct", "correct_withdrawal id=@withdrawal", {"date_to": "@today"} | WHY),
    Row("OMSWR", READ, "GET /treatments", "list_treatments"),
    Row("OMSWR", READ, "GET /treatments/@treatment", "list_treatments flock=@flock"),
    Row("OM.W.", ENTRIES, "POST /treatments", "record_treatment", {"flock_id": "@flock", "product": "Wormer", "waiting_days": 2}),
    Row("OM...", ENTRIES, "POST /treatments/@treatment/void", "transition_production_record kind=treatment id=@treatment to=voided", WHY),
    Row("OM.W.", ENTRIES, "POST /stock/losses", "record_stock_change", {"kind": "breakage"} | SOME),
    Row("OM.W.", ENTRIES, "POST /stock/losses", "record_stock_change", {"kind": "own_use"} | SOME),
    Row("OM...", f"{ENTRIES} {MANAGE}", "POST /stock/changes", "record_stock_change", {"kind": "disposal"} | SOME),
    Row("OM...", f"{ENTRIES} {MANAGE}", "POST /stock/changes", "record_stock_change", {"kind": "recount"} | SOME),
    Row("OMSWR", READ, "GET /stock/changes"),
    Row("OMSWR", READ, "GET /stock/changes/@stock_change"),
    Row("OM.W.", ENTRIES, "POST /stock/changes/@stock_change/void", "transition_production_record kind=stock_change id=@stock_change to=voided", WHY),
    Row("OMSWR", READ, "GET /flocks/@flock/movements", "list_movements kind=flock id=@flock"),
    Row("OM...", MANAGE, "POST /flocks/@flock/movements", "record_bird_movement flock=@flock", {"kind": "cull", "birds": 1} | WHY),
    Row("OM...", MANAGE, "POST /flocks/@spare_flock/deplete", "transition_flock id=@spare_flock to=depleted"),
    Row("OMSWR", READ, "GET /stock", "read_stock"),
    Row("OMSWR", READ, "GET /stock/lots", "list_egg_lots"),
    Row("OMSWR", READ, "GET /stock/lots/@lot", "list_egg_lots grade=@grade"),
    Row("OM...", MANAGE, "POST /stock/lots", "add_egg_lot", {"grade_id": "@grade", "quantity": 5}),
    Row("OMSWR", READ, "GET /stock/lots/@lot/movements", "list_movements kind=egg_lot id=@lot"),
    Row("OM...", MANAGE, "POST /stock/lots/@lot/movements", "record_stock_movement lot=@lot", {"kind": "own_use", "quantity": 1} | WHY),
    Row("OMSW.", READ, "GET /trace", "trace_eggs", {"flock_id": "@flock"}),
    Row("OMSW.", READ, "GET /trace", "trace_eggs", {"order_id": "@order"}),
    Row("OMSW.", READ, "GET /trace", "trace_eggs", {"lot_id": "@sold_lot"}),
    *named_rows("grade", "get_farm"),
    *named_rows("unit", "get_farm", eggs=18),
    *named_rows("flock", "list_flocks", **PLACED),
    *record_rows("OMSWR", "grade", "/grades/@grade"),
    *record_rows("OMSWR", "unit", "/units/@unit"),
    *record_rows("OMSWR", "flock", "/flocks/@flock"),
    *record_rows("OMSWR", "daily_entry", "/daily-entries/@entry"),
    *record_rows("OMSWR", "withdrawal", "/withdrawals/@withdrawal"),
    *record_rows("OMSWR", "treatment", "/treatments/@treatment"),
    *record_rows("OMSWR", "stock_change", "/stock/changes/@stock_change"),
    *record_rows("OMSWR", "egg_lot", "/stock/lots/@lot", moves=False),
]
# fmt: on
PAGES = {
    "/settings/(grades|units)(/ID(/history)?)?": "OMSWR",
    "/settings/(grades|units)/.*": "OM...",
    "/(entries|flocks|stock|stock/changes|treatments|withdrawals)(/ID(/history)?)?": "OMSWR",
    "/entries/(new|grading|ID/(edit|submit|delete|correct))|/flocks/ID/withdrawal": "OM.W.",
    "/(flocks|stock)/ID/trace": "OMSW.",
    "/treatments/new|/stock/changes/(new|ID/void)": "OM.W.",
    "/(entries|flocks|stock|treatments|withdrawals)/.*": "OM...",
}
PAGE_RECORDS = {
    "/entries": ["entry", "draft_entry"],
    "/flocks": ["flock"],
    "/withdrawals": ["withdrawal"],
    "/treatments": ["treatment"],
    "/stock": ["lot"],
    "/stock/changes": ["stock_change"],
    "/settings/grades": ["grade"],
    "/settings/units": ["unit"],
}
NOT_FREE_TEXT = {
    "unit",
    "grade_id",
    "flock_id",
    "house",
    "supplier",
    "water_litres",
    "quantity",
    "supply_id",
}
REVIEWED_TEXT = {
    "grade",
    "unit",
    "flock",
    "house",
    "supplier",
    "trace_eggs items[].reference",
    "record_withdrawal already_sold.items[].reference",
    "correct_withdrawal already_sold.items[].reference",
    "record_treatment already_sold.items[].reference",
}
WITHOUT_A_TOOL = dict.fromkeys(
    ["list_stock_changes", "get_stock_change"], "A lot's movements name its stock changes."
)
NOT_EXPORTED = {
    "stock_events": "Each is an entry, a line of an order, a lot or a stock change.",
    "stock_levels": "It is the sum of the lots.",
    "entry_grades": "It is the grade columns of daily-entries.",
}


async def _named_records(books):
    await books.add_named("grade")
    await books.add_named("unit", eggs=6)
    await books.add_named("flock", placement_date=books.farm.day(-60), initial_count=900)
    await books.write(f"/flocks/{books.ids['flock']}", "PATCH", version=1)


async def _later_records(books):
    """What the worker may mend is the worker's own."""
    ids, day, worker = books.ids, books.farm.day, books.staff["worker"]
    some = {"grade_id": ids["grade"], "quantity": 1}
    ungraded = {"date": day(-1), "total_eggs": 700, "submit": True}
    ids["worker_entry"] = (await worker.post("/daily-entries", flock_id=ids["flock"], **ungraded))[
        "id"
    ]
    ids["stock_change"] = (await worker.post("/stock/losses", kind="own_use", **some))["id"]
    await books.write("/stock/losses", kind="breakage", **some)
    mistaken = await books.write("/stock/changes", kind="disposal", **some)
    await books.write(f"/stock/changes/{mistaken}/void")
    for _ in range(2):
        mistaken = ids.get("treatment")
        dates = {"date_from": day(-40), "waiting_days": 2, "next_due": day(3)}
        ids["treatment"] = await books.write("/treatments", flock_id=ids["flock"], **dates)
    await books.write(f"/treatments/{mistaken}/void")


async def write_up(books):
    await _named_records(books)
    ids, day, flock = books.ids, books.farm.day, f"/flocks/{books.ids['flock']}"

    async def lay(days_ago, eggs=600, submit=True):
        grades = [{"grade_id": ids["grade"], "quantity": eggs}]
        fields = {"date": day(-days_ago), "grades": grades, "submit": submit}
        return await books.write("/daily-entries", flock_id=ids["flock"], **fields)

    await lay(6, eggs=20)  # Less than a tray, so that the first order draws on two lots.
    await lay(5, eggs=850)
    laid = await books.farm.owner.get("/stock/lots", flock_id=ids["flock"], date_from=day(-5))
    ids["sold_lot"] = laid["items"][0]["id"]
    await books.write(f"/daily-entries/{await lay(4)}/correct", version=1, cracked=3)
    await books.write(f"/daily-entries/{await lay(3)}/void")
    ids["entry"], ids["draft_entry"] = await lay(2), await lay(7, submit=False)
    ids["lot"] = await books.write("/stock/lots", grade_id=ids["grade"], quantity=300)
    await books.write(f"/stock/lots/{ids['lot']}/movements", kind="breakage", quantity=4)
    await _later_records(books)
    for _ in range(2):
        await books.write(f"{flock}/movements", kind="cull", birds=2)
        mistaken = ids.get("withdrawal")
        dates = {"date_from": day(-30), "date_to": day(-20)}
        ids["withdrawal"] = await books.write(f"{flock}/withdrawals", **dates)
    await books.write(f"/withdrawals/{mistaken}/void")
    await books.write(f"/withdrawals/{ids['withdrawal']}/correct", date_to=day(-19))


async def fill_site(farm, markup):
    post, texts = farm.owner.post, {"batch": markup, "note": markup}
    flock = await post("/flocks", name="Pullets", house=markup, hatch_date="2019-09-01", **PLACED)
    await post(
        "/daily-entries", flock_id=flock["id"], total_eggs=9, water_litres="2.5", submit=True
    )
    await post(
        "/treatments",
        flock_id=markup,
        product=markup,
        waiting_days=1,
        next_due=farm.day(9),
        **texts,
    )
    await post("/stock/lots", grade_id=markup, quantity=6, source="purchase", supplier=markup)
    await post("/stock/losses", kind="breakage", grade_id=markup, quantity=1, reason=markup)
