"""Each stated limit is exact: input at it is taken, and one step past it is refused by name."""

import json
from dataclasses import replace

import pytest

from tests.guards.calls import Row, call_tool, rest_answer
from tests.support.server import serving


def sale(lines=1, quantity=1):
    line = {"product_id": "@spare_product", "quantity": quantity, "unit_price": "1"}
    given = {"customer_id": "@debtor", "lines": [line] * lines}
    return Row("", "", "POST /sales", "record_sale", given)


def entry(lines):
    given = {"flock_id": "@flock", "grades": [{"grade_id": "@grade", "quantity": 1}] * lines}
    return Row("", "", "POST /daily-entries", "record_daily_entry", given)


def customer(**fields):
    return Row("", "", "POST /customers", "save_customers", {"name": "New"} | fields)


def page(limit):
    return Row("", "", "GET /sales", "list_sales_orders", {"limit": limit})


def cents(count):
    return customer(credit_limit=f"{count // 100}.{count % 100:02}")


LIMITS = {
    "lines": (lambda count: sale(lines=count), 200, "invalid_input"),
    "quantity": (lambda count: sale(quantity=count), 100_000_000, "invalid_input"),
    "grades": (entry, 100, "invalid_input"),
    "name": (lambda count: customer(name="x" * count), 200, "invalid_input"),
    "note": (lambda count: customer(note="x" * count), 2000, "invalid_input"),
    "limit": (page, 100, "invalid_input"),
    "credit_limit": (cents, 2**63 - 1, "amount_too_large"),
}


@pytest.mark.parametrize("field", LIMITS)
async def test_a_field_is_taken_at_its_limit_and_refused_past_it(books, field):
    row_with, most, code = LIMITS[field]
    for send in row_with(most).transports.values():
        assert (await send(books.farm.owner, books.ids)).refusal is None
    for send in row_with(most + 1).transports.values():
        answer = await send(books.farm.owner, books.ids)
        assert answer.refusal[2] == code
        assert field in answer.text
        assert code != "invalid_input" or str(most) in answer.text


async def test_a_batch_holds_a_hundred_items(books):
    async def save(count):
        items = [{"name": f"Customer {number}"} for number in range(count)]
        arguments = {"items": items, "idempotency_key": "a key", "dry_run": True}
        return await call_tool(books.farm.owner, "cluckwork_save_customers", arguments)

    assert len((await save(100)).data["items"]) == 100
    assert (await save(101)).data["message"] == "items: takes at most 100 items."


async def send(client, path, body):
    headers = client.headers | {"Content-Type": "application/json"}
    return await client.server.http.post(path, content=body, headers=headers)


@pytest.mark.parametrize("path", ["/api/v1/customers?dry_run=true", "/mcp"])
async def test_a_body_may_be_one_mebibyte_whether_or_not_it_declares_its_length(books, path):
    async def in_chunks(body):
        yield body

    message = {"jsonrpc": "2.0", "id": 1, "method": "ping"} if path == "/mcp" else {"name": "New"}
    full = json.dumps(message).encode().ljust(2**20)
    for wrap in (bytes, in_chunks):
        assert (await send(books.farm.owner, path, wrap(full))).status_code == 200
        answer = rest_answer(await send(books.farm.owner, path, wrap(full + b" ")))
        assert answer.refusal == (413, None, "body_too_large")
        assert "1,048,576" in answer.text


@pytest.mark.parametrize("path", ["/api/v1/customers", "/mcp"])
@pytest.mark.parametrize(("depth", "refused"), [(32, False), (33, True), (400_000, True)])
async def test_json_may_nest_32_deep(books, path, depth, refused):
    response = await send(books.farm.owner, path, "[" * depth + "]" * depth)
    assert response.is_client_error
    assert ("nested more than 32 levels" in response.text) == refused


async def test_both_doors_share_a_tokens_rate_and_say_when_to_return(database_url, farm):
    async with serving(database_url, rate_limit="2/hour") as server:
        owner = replace(farm.owner, server=server)
        replies = [
            await call
            for _ in range(2)
            for call in (owner.request("GET", "/farm"), owner.rpc("ping"))
        ]
        assert [reply.status_code for reply in replies] == [200, 200, 429, 429]
        for reply in replies[2:]:
            assert reply.json()["code"] == "rate_limited"
            assert 0 < int(reply.headers["Retry-After"]) <= 3600
        assert await replace(await farm.client("sales"), server=server).get("/farm")
