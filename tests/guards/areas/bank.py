# ruff: noqa: E501
import csv
import io

from tests.guards.calls import Row
from tests.guards.rows import COSTS_READ, COSTS_WRITE, READ, record_rows

ORDER = 60

# fmt: off
ROWS = [
    Row("OM...", COSTS_READ, "GET /bank-lines", "list_bank_lines"),
    Row("OM...", COSTS_READ, "GET /bank-lines", "list_bank_lines", {"account_id": "@money_account"}),
    Row("OM...", COSTS_READ, "GET /bank-lines/@bank_line", "list_bank_lines"),
    Row("OM...", COSTS_WRITE, "POST /bank-lines/match", "match_bank_lines", {"lines": [{"id": "@bank_line", "action": "expense", "target_id": "@expense_category"}]}),
    *record_rows("OM...", "bank_line", "/bank-lines/@bank_line", moves=False, scope=f"{READ} {COSTS_READ}"),
]
# fmt: on
PAGES = {"/bank(/.*)?": "OM..."}
PAGE_RECORDS = {"/bank": ["bank_line"]}
READS_NAMES = {"cluckwork_list_bank_lines"}  # Proposals weigh the names and the open amounts.
NOT_FREE_TEXT = {"target_id"}


async def _import(farm, text, account, *amounts):
    """Returns the lines' ids, the last first."""
    rows = [[farm.day(), amount, text, text, text] for amount in amounts]
    csv.writer(file := io.StringIO()).writerows(
        [["date", "amount", "reference", "payer", "description"], *rows]
    )
    response = await farm.owner.request(
        "POST", "/imports/bank", content=file.getvalue(), params={"account": account}
    )
    assert response.status_code == 201, response.text
    return [
        line["id"] for line in (await farm.owner.get("/bank-lines", account_id=account))["items"]
    ]


async def write_up(books):
    from tests.guards.books import MARKER  # That module imports the areas.

    text = f"{MARKER}.statement@farm.example"
    found = await _import(books.farm, text, books.ids["money_account"], "-13", "-14", "-15")
    books.ids["bank_line"], fee = found[:2]
    await books.write("/bank-lines/match", lines=[{"id": fee, "action": "ignore"}])


async def fill_site(farm, markup):
    fee, *_ = await _import(farm, markup, "bank", "17", "-18", "-19")
    await farm.owner.post(
        "/bank-lines/match", lines=[{"id": fee, "action": "expense", "target_id": markup}]
    )
