from tests.guards.calls import Row
from tests.guards.rows import (
    DETAILS,
    MANAGE,
    READ,
)

ORDER = 1
# fmt: off
ROWS = [
    Row("OMSWR", READ, "GET /farm", "get_farm"),
    Row("O....", MANAGE, "PATCH /farm", "update_farm", {"version": "@farm_version", "name": "Two"}),
    Row("OM...", READ, "GET /audit"),
    Row("OMSWR", READ, "GET /today", "read_today"),
    Row("OMSWR", DETAILS, "GET /details", "read_details", {"kind": "flock", "ids": ["@flock"]}),
    Row("OMS..", DETAILS, "GET /details", "read_details", {"kind": "payment", "ids": ["@payment"]}),
    Row("OM...", MANAGE, "POST /farm/close", "close_books", {"through": "2020-01-31"}),
]
# fmt: on
PAGES = {"/": "OMSWR", "/activity|/month-end": "OM...", "/settings/farm": "O...."}
PUBLIC = {"/healthz", "/readyz", "/metrics", "/static/{name}"}  # Metrics have a token of their own.
WITHOUT_A_TOOL = {
    "list_audit_events": "It shows free text. cluckwork_read_history tells the same without it."
}
NOT_FREE_TEXT = {"name", "currency", "timezone", "locale", "amount", "max_discount_percent"}
REVIEWED_TEXT = {
    *("read_details items[].untrusted[].field", "read_details items[].untrusted[].text"),
    *(
        "name",
        "user",
        "app",
        "amount",
        "currency",
        "timezone",
        "locale",
        "scopes",
        "missing_scopes",
    ),
    *("next_cursor", "action", "changed", "blocked_by", "message", "warning", "topic"),
}
# One record's moves are few by design, and details are of the ids given.
NOT_PAGED = {"cluckwork_list_allowed_transitions", "cluckwork_read_details"}
NOT_EXPORTED = {"idempotency_keys": "They are kept for a week, to answer retries."}


async def write_up(books):
    version = (await books.farm.owner.get("/farm"))["version"]
    await books.write("/farm", "PATCH", version=version)
    await books.write("/farm/close", through=f"{1900 + books.rounds}-01-01")
