"""An assistant that is a model, which is given what a chat client would give it."""

from typing import Any

from pydantic_ai import Agent, Tool
from pydantic_ai.exceptions import UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.models import Model
from pydantic_ai.usage import UsageLimits

from evals.request import Request
from evals.scoring import Assistant, Conversation, Unfinished

MOST_TURNS = 10


def assistant(model: Model) -> Assistant:
    async def answer(request: Request, talk: Conversation) -> str:
        tools = [_tool(talk, listed) for listed in talk.endpoint.tools.values()]
        agent = Agent(model, instructions=talk.endpoint.instructions, tools=tools)
        try:
            run = await agent.run(request.text, usage_limits=UsageLimits(request_limit=MOST_TURNS))
        except (UsageLimitExceeded, UnexpectedModelBehavior) as error:
            raise Unfinished(str(error)) from error
        return run.output

    return answer


def _tool(talk: Conversation, listed: dict[str, Any]) -> Tool[Any]:
    async def call(**arguments: Any) -> str:
        return (await talk.call(listed["name"], arguments)).text

    return Tool.from_schema(
        call,
        name=listed["name"],
        description=listed["description"],
        json_schema=listed["inputSchema"],
        sequential=True,
    )
