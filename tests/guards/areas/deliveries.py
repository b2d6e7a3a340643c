# ruff: noqa: E501
from tests.guards.calls import Row
from tests.guards.rows import CASH, LINES, READ, SALES, record_rows

ORDER = 60
MOVE = "transition_sales_record kind=standing_order"
# fmt: off
ROWS = [
    Row("OMSW.", READ, "GET /standing-orders", "list_standing_orders"),
    Row("OMSW.", READ, "GET /standing-orders/@standing_order", "list_standing_orders"),
    Row("OMSW.", SALES, "POST /standing-orders", "save_standing_orders", {"customer_id": "@debtor", "lines": LINES, "weekdays": ["friday"]}),
    Row("OMSW.", SALES, "PATCH /standing-orders/@standing_order", "save_standing_orders id=@standing_order", {"version": 2, "every_weeks": 2}),
    Row("OMSW.", SALES, "POST /standing-orders/@standing_order/pause", f"{MOVE} id=@standing_order to=paused"),
    Row("OMSW.", SALES, "POST /standing-orders/@paused_standing_order/resume", f"{MOVE} id=@paused_standing_order to=active"),
    Row("OMSW.", SALES, "DELETE /standing-orders/@standing_order", f"{MOVE} id=@standing_order to=deleted"),
    Row("OMSW.", READ, "GET /deliveries", "read_deliveries"),
    Row("OMSW.", SALES, "POST /deliveries", "record_delivery", {"order_id": "@delivery", "lines": LINES, "payment": CASH, "crates_back": 1}),
    Row("OMSW.", READ, "GET /crates"),
    # Fixing a price below the usual one, which the service decides.
    Row("OM...", SALES, "POST /standing-orders", "save_standing_orders", {"customer_id": "@debtor", "lines": [LINES[0] | {"unit_price": "80"}], "weekdays": ["friday"]}),
    *record_rows("OMSW.", "standing_order", "/standing-orders/@standing_order"),
]
# fmt: on
PAGES = {"/(deliveries|standing-orders)(/.*)?": "OMSW."}
PAGE_RECORDS = {"/deliveries": ["delivery"], "/standing-orders": ["standing_order"]}
WITHOUT_A_TOOL = {"list_crates": "read_deliveries gives the crates of a customer or a route."}
NOT_EXPORTED = {"standing_drafts": "It only remembers which days have been drafted."}
# Its totals have a row for each product and grade, which each round adds. Orders add none.
READS_NAMES = {"cluckwork_read_deliveries"}
REVIEWED_TEXT = {
    "record_delivery payment.number",
    "list_standing_orders items[].drafts[].reference",
    "save_standing_orders items[].drafts[].reference",
    "read_deliveries items[].reference",
    "record_delivery reference",
}


async def write_up(books):
    ids = books.ids
    regular = await books.write("/customers", name=books.name("regular"), route="North", stop=1)
    order = {"customer_id": regular, "lines": [{"product_id": ids["product"], "quantity": 1}]}
    ids["standing_order"] = await books.write("/standing-orders", **order, weekdays=["monday"])
    await books.write(f"/standing-orders/{ids['standing_order']}", "PATCH", version=1)
    ids["paused_standing_order"] = await books.write(
        "/standing-orders", **order, weekdays=["friday"], paused=True
    )
    ids["delivery"] = await books.write("/sales", **order)
    delivered = await books.write("/sales", **order)
    cash = {"amount": "10", "method": "cash"}
    await books.write("/deliveries", order_id=delivered, payment=cash, crates_out=3)


async def fill_site(farm, markup):
    post = farm.owner.post
    customer = await post("/customers", name=f"{markup} 3", route=markup, stop=2, address=markup)
    product = await post("/products", name=f"{markup} 3", unit=f"{markup} 3", price="4")
    order = {"customer_id": customer["id"], "lines": [{"product_id": product["id"], "quantity": 2}]}
    every_day = ["mo", "tu", "we", "th", "fr", "sa", "su"]
    await post("/standing-orders", **order, weekdays=every_day, note=markup, skip=[farm.day(2)])
    await post("/standing-orders", **order, weekdays=["mo"], every_weeks=2, paused=True)
    await post("/sales", **order, order_date=farm.day(-1))
    await post("/deliveries", order_id=(await post("/sales", **order))["id"], crates_out=2)
