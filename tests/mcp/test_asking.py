"""A held write is put to the person where the client can ask, and is otherwise refused."""

import json
from dataclasses import replace
from functools import partial

import mcp_types
import pytest

from tests.mcp.wire import result_of, send
from tests.support.sdk import sdk_client
from tests.support.server import serving

ASKS = {"elicitation": {"form": {}}}
TOOL = "cluckwork_save_customers"
LOOKALIKE = {"items": [{"name": "Blue Hen Caffe"}], "idempotency_key": "one"}


@pytest.fixture
async def owner(farm):
    await farm.owner.write("save_customers", items=[{"name": "Blue Hen Cafe"}])
    return farm.owner


async def customers(owner):
    return len((await owner.tool("list_customers"))["items"])


def call(arguments=LOOKALIKE, asked=None, action="accept", name=TOOL):
    params = {"name": name, "arguments": arguments}
    if asked:
        answers = {key: {"action": action} for key in asked["inputRequests"]}
        params |= {"inputResponses": answers, "requestState": asked["requestState"]}
    return params


async def ask(user, params):
    return await result_of(user, "tools/call", params, capabilities=ASKS)


def code_of(result):
    return json.loads(result["content"][0]["text"])["code"] if result["isError"] else None


@pytest.mark.parametrize(
    ("action", "code", "stored"),
    [("accept", None, 2), ("decline", "declined", 1), ("cancel", "unusual", 1)],
)
async def test_the_official_client_asks_and_the_answer_decides(owner, action, code, stored):
    questions = []

    async def answer(_, params):
        questions.append(params.message)
        return mcp_types.ElicitResult(action=action, content={} if action == "accept" else None)

    async with sdk_client(owner, "2026-07-28", elicitation_callback=answer) as client:
        result = await client.call_tool(TOOL, LOOKALIKE)
    (question,) = questions
    assert "Blue Hen Cafe" in question and "allow_" not in question
    assert (code_of(result.model_dump(by_alias=True)), await customers(owner)) == (code, stored)


@pytest.mark.parametrize(
    "options",
    [{"version": "2025-11-25"}, {}, {"capabilities": {"elicitation": {"url": {}}}}],
)
async def test_a_client_that_cannot_ask_gets_the_refusal(owner, options):
    assert code_of(await result_of(owner, "tools/call", call(), **options)) == "unusual"


async def test_a_preview_asks_nothing(owner):
    assert code_of(await ask(owner, call(LOOKALIKE | {"dry_run": True}))) == "unusual"


async def test_another_worker_takes_the_answer_and_a_resent_one_writes_once(owner, database_url):
    asked = await ask(owner, call())
    assert await customers(owner) == 1
    async with serving(database_url) as other:
        first = await ask(replace(owner, server=other), call(asked=asked))
    again = await ask(owner, call(asked=asked))
    assert [each["structuredContent"]["replayed"] for each in (first, again)] == [False, True]
    assert await customers(owner) == 2


async def test_an_answer_counts_only_for_the_call_and_user_that_were_asked(farm, owner):
    asked, manager = await ask(owner, call()), await farm.client("manager")
    widened = asked | {"requestState": asked["requestState"] + ".allow_duplicate"}
    for user, params in [
        (owner, call(LOOKALIKE | {"items": [{"name": "Blue Hen Cafes"}]}, asked)),
        (owner, call(asked=widened)),
        (owner, call(asked=asked | {"requestState": ""})),
        (manager, call(asked=asked)),
    ]:
        reply = await send(user, "tools/call", params, capabilities=ASKS)
        assert reply.json()["error"]["code"] == mcp_types.INVALID_PARAMS
    assert await customers(owner) == 1


async def test_a_write_that_is_held_twice_is_asked_about_twice(farm, owner):
    await owner.write("save_products", items=[{"name": "Manure", "price": "5"}])
    lines = [{"product": "Manure", "quantity": 1}]
    sale = {"customer": "Blue Hen Cafe", "lines": lines, "order_date": farm.day(-200)}
    await owner.write("record_sale", **sale, allow_unusual=True)
    again = partial(call, sale | {"idempotency_key": "two"}, name="cluckwork_record_sale")
    first = await ask(owner, again())
    second = await ask(owner, again(asked=first))
    assert first["inputRequests"] != second["inputRequests"]
    assert code_of(await ask(owner, again(asked=second))) is None
    assert len((await owner.tool("list_sales_orders"))["items"]) == 2
