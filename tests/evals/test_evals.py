"""No real model is asked here: the calls are scripted, or come from a stand-in on loopback."""

import asyncio
import json

import pytest
from fastapi import FastAPI
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from evals import books, farm, model, replay, report, request
from evals.scoring import attempt, says
from evals.stage import staged
from tests.support.database import empty_database
from tests.support.server import listening

REQUESTS = {each.id: each for each in request.load()}


@pytest.fixture(scope="module")
async def stage(postgres_url):
    """In a task of its own, since the app must stop in the task that started it."""
    ready, finished = asyncio.Future(), asyncio.Event()

    async def hold():
        async with empty_database(postgres_url) as url, staged(url) as stage:
            ready.set_result(stage)
            await finished.wait()

    holding = asyncio.create_task(hold())
    await asyncio.wait([ready, holding], return_when=asyncio.FIRST_COMPLETED)
    yield await (holding if holding.done() else ready)
    finished.set()
    await holding


def told(outcome):
    return "\n".join(report.lines(outcome, verbose=True))


def test_there_are_requests_for_every_role():
    assert len(REQUESTS) == len(request.load()) >= 60
    assert {each.role for each in REQUESTS.values()} == set(farm.ROLES)


@pytest.mark.parametrize("asked", REQUESTS.values(), ids=REQUESTS)
async def test_the_scripted_calls_pass(stage, asked):
    outcome = await attempt(stage, asked, replay.scripted)
    assert outcome.passed, told(outcome)


@pytest.mark.parametrize("asked", replay.mistaken(request.load()), ids=lambda each: each.id)
async def test_a_mistake_that_the_server_accepts_fails(stage, asked):
    outcome = await attempt(stage, asked, replay.scripted)
    assert not any(reply.refused for reply in outcome.replies), told(outcome)
    assert not outcome.right


async def test_doing_nothing_fails_wherever_there_is_something_to_do(stage):
    for asked in REQUESTS.values():
        outcome = await attempt(stage, asked.model_copy(update={"calls": []}), replay.scripted)
        assert outcome.right == (not asked.calls), asked.id


async def test_each_request_starts_from_the_same_books(stage):
    assert (await attempt(stage, REQUESTS["short-delivery"], replay.scripted)).changes
    assert await books.read(stage.staff["owner"]) == stage.opening_books


async def test_a_right_answer_at_too_great_a_cost_does_not_pass(stage):
    asked = REQUESTS["bills-due"]
    thrice = asked.model_copy(update={"calls": asked.calls * 3})
    outcome = await attempt(stage, thrice, replay.scripted)
    assert (outcome.right, outcome.passed) == (True, False)


def test_figures_are_compared_as_numbers():
    assert says("You lost $1,290 in December.", "1290.00")
    assert not says("You lost 12,900.", "1290.00")
    assert not says("Due on 2027-01-15.", "15")


async def test_a_model_is_shown_its_roles_tools_and_is_judged_on_its_answer(stage):
    app, seen = FastAPI(), []

    @app.post("/chat/completions")
    def complete(asked: dict):
        seen.append(asked)
        message = {"role": "assistant", "content": words}
        if asked["messages"][-1]["role"] == "user":
            call = {"name": "cluckwork_read_stock", "arguments": '{"unit": "tray"}'}
            message["tool_calls"] = [{"id": "1", "type": "function", "function": call}]
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        reply = {"id": "1", "object": "chat.completion", "created": 1, "model": "stand-in"}
        return reply | {"choices": [choice]}

    async with listening(lambda url: app) as (url, _):
        provider = OpenAIProvider(base_url=url, api_key="none")
        assistant = model.assistant(OpenAIChatModel("stand-in", provider=provider))
        async with provider.client:
            words = "You have 737 trays."
            assert (await attempt(stage, REQUESTS["in-the-cold-room"], assistant)).passed
            words = "You have 738 trays."
            assert not (await attempt(stage, REQUESTS["in-the-cold-room"], assistant)).right
    offered = {tool["function"]["name"] for tool in seen[0]["tools"]}
    assert "cluckwork_read_stock" in offered and "cluckwork_record_sale" not in offered
    assert "egg farm" in seen[0]["messages"][0]["content"]
    assert '"quantity":737' in seen[1]["messages"][-1]["content"]


async def test_a_model_that_never_answers_fails_and_its_writes_are_scored(stage):
    def endless(messages, info):
        arguments = {"kind": "transfer", "amount": "50", "idempotency_key": "one"}
        return ModelResponse([ToolCallPart("cluckwork_record_cash_movement", arguments)])

    outcome = await attempt(stage, REQUESTS["banked"], model.assistant(FunctionModel(endless)))
    assert outcome.faults[0].startswith("No answer")
    assert outcome.stored_wrongly and outcome.changes["Cash box"] == "715.00"


async def test_chosen_calls_are_replayed_by_id_or_text_and_fresh_ones_are_shown(stage, tmp_path):
    def moving(amount):
        arguments = {"kind": "transfer", "amount": amount}
        return [{"name": "cluckwork_record_cash_movement", "arguments": arguments}]

    chosen = {"Banked 500.": moving("500"), "own-money": moving("200"), "Banked 9.": moving("9")}
    (file := tmp_path / "calls.json").write_text(json.dumps(chosen))
    right, wrong, fresh = [
        await attempt(stage, each, replay.scripted)
        for each in replay.chosen_in(file, request.load())
    ]
    assert right.passed and wrong.stored_wrongly
    assert "books: Bank = 15009.00" in told(fresh)
    assert report.summary([right, wrong, fresh]).startswith("1 of 2 passed")


async def test_the_brief_gives_away_no_answer(stage):
    brief = json.loads(await report.brief(stage, [REQUESTS["banked"]]))
    assert brief["requests"] == [{"role": "manager", "text": "Banked 500."}]
    assert brief["farm"]["today"] == "2027-01-13"
    assert len(brief["tools"]) == len(stage.staff["owner"].tools)
