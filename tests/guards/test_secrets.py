"""What a caller must never learn: free text by MCP, another farm's data, or debts as a worker."""

import json
import re
from dataclasses import make_dataclass, replace
from uuid import uuid4

import pytest

from cluckwork.commerce.customers import Customer, customers
from cluckwork.commerce.orders import records
from cluckwork.mcp import replies
from tests.guards.areas import listed
from tests.guards.books import MARKER, Books, free_text_fields, move_money
from tests.guards.calls import call_tool
from tests.guards.matrix import MATRIX, TOOL_ROWS, rows_of
from tests.guards.surface import assembled
from tests.guards.test_matrix import NEW
from tests.support.shop import every_item

INVOICE = "number,customer,date,amount,note,description\n"
INVOICE += f"{MARKER}-7,Imported,2020-01-01,5,{MARKER}.import,{MARKER}.line\n"


async def free_text_leaks(books, rows):
    owner = books.staff["owner"]
    answers = {str(row): await row.by_tool(owner, books.ids) for row in rows}
    for event in await every_item(owner.get, "/audit"):
        which = {"kind": event["kind"], "id": event["record_id"]}
        for tool in ("cluckwork_read_history", "cluckwork_list_allowed_transitions"):
            answers[f"{tool} {which}"] = await call_tool(owner, tool, which)
    return [where for where, answer in answers.items() if MARKER in answer.text]


async def crossings(own, other, rows):
    """Calls that show the other farm, or that tell one of its ids from an id that is nobody's."""
    faults, owner = [], own.staff["owner"]
    for row in rows:
        for transport, send in row.transports.items():
            said = (await send(owner, own.ids)).text
            for part in row.records:
                theirs, nobodys = other.ids[part], str(uuid4())
                foreign = await send(owner, own.ids | {part: theirs})
                missing = await send(owner, own.ids | {part: nobodys})
                said += foreign.text
                if _same_ids(foreign) != _same_ids(missing):
                    faults.append(f"{transport} {row} knows another farm's {part}")
            if other.farm.code in said:
                faults.append(f"{transport} {row} shows another farm's names")
    return faults


def _same_ids(answer):
    return replace(answer, text=NEW.sub("id", answer.text))


async def debts_told(books, rows):
    """The worker's calls, refused ones included, whose answers change when money moves."""

    async def answers():
        return {
            f"{transport} {row}": _same_ids(await send(books.staff["worker"], books.ids))
            for row in rows
            for transport, send in row.transports.items()
        }

    before = await answers()
    await move_money(books)
    return [where for where, answer in (await answers()).items() if answer != before[where]]


async def test_a_marker_is_planted_in_every_free_text_field_and_rest_shows_it(books):
    fields = {(r.name, field) for r in assembled().rest for field in free_text_fields(r)}
    assert fields == {(route, field) for route, each in books.planted.items() for field in each}
    assert ("create_customer", "note") in fields
    shown = ""
    for path in ("/audit", "/payments", "/sales", *listed("SHOWS_TEXT")):
        shown += json.dumps(await every_item(books.staff["owner"].get, path))
    markers = [marker for each in books.planted.values() for marker in each.values()]
    assert [marker for marker in markers if marker not in shown] == []


async def test_no_marker_reaches_a_model(farm):
    books, csv = await Books.open(farm), {"Content-Type": "text/csv"}
    await farm.owner.post("/customers", name="Imported")
    await farm.owner.request("POST", "/imports/invoices", csv, content=INVOICE)
    assert f"{MARKER}-7" in json.dumps(await farm.owner.get("/sales"))
    asked_for = [str(row) for row in rows_of("read_details")]
    assert await free_text_leaks(books, TOOL_ROWS) == asked_for


async def test_a_tool_that_shows_a_note_is_reported(books, spoil, monkeypatch):
    chatty = make_dataclass("Chatty", [], bases=(Customer,))
    monkeypatch.setitem(replies.SHOWN_TEXT, chatty, "note")
    spoil("get_customer", result=chatty)
    assert await free_text_leaks(books, rows_of("get_customer")) == ["GET /customers/@customer"]


async def test_another_farms_records_look_missing(books, farm):
    assert await crossings(await Books.open(farm), books, MATRIX) == []


async def test_a_tool_that_reads_another_farm_is_reported(books, farm, spoil):
    spoil("get_customer", handler=lambda _, args: customers.get(books.farm.ctx, args.customer))
    assert await crossings(await Books.open(farm), books, rows_of("get_customer")) == [
        "MCP GET /customers/@customer knows another farm's customer",
        "MCP GET /customers/@customer shows another farm's names",
    ]


async def test_a_worker_learns_nothing_of_what_is_paid_or_owed(farm):
    assert await debts_told(await Books.open(farm), MATRIX) == []


async def test_a_tool_that_tells_a_worker_of_debts_is_reported(farm, spoil):
    spoil("list_sales_orders", handler=lambda _, args: records.page(farm.ctx, args))
    told = await debts_told(await Books.open(farm), rows_of("list_sales_orders"))
    assert "MCP GET /sales/@order" in told


@pytest.mark.parametrize(("currency", "fraction"), [("JPY", ""), ("KWD", r"\.\d{3}")])
async def test_every_amount_has_the_currencys_precision(new_farm, currency, fraction):
    books = await Books.open(await new_farm(currency))
    said = "".join([(await row.by_tool(books.farm.owner, books.ids)).text for row in TOOL_ROWS])
    amounts = set(re.findall(r'"amount":"(.*?)","currency":"(\w+)"', said))
    assert any(re.fullmatch(f"180{fraction}", amount) for amount, _ in amounts)
    assert [each for each in amounts if not re.fullmatch(rf"-?\d+{fraction}", each[0])] == []
    assert {code for _, code in amounts} == {currency}
