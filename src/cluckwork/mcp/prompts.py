"""Routines that a user can start by name. Each is told in terms of the tools that they have."""

import json
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

import mcp_types
from mcp.shared.exceptions import MCPError

from cluckwork.core.text import clean_name
from cluckwork.mcp.registry import PREFIX

_MANNER = (
    "Start with cluckwork_get_farm for today's date. Speak my language, and keep it short. Take "
    "every figure from a tool or from me, and ask me before you write anything."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    name: str
    title: str
    description: str
    needs: tuple[str, ...]  # Without these tools it is not offered.
    arguments: Mapping[str, str] = field(default_factory=dict)  # Each is optional.
    steps: Mapping[str, str]  # By tool. A step is left out for a user who lacks its tool.


PROMPTS = [
    Prompt(
        name="evening_close",
        title="Evening close",
        description="Finish the day: every house recorded, deliveries done and the cash counted.",
        needs=("read_production", "record_daily_entry"),
        arguments={"date": "The day to close. Default: today."},
        steps={
            "read_today": "See what still needs me.",
            "read_production": "With missing_only, for that one day, find the flocks that have no "
            "submitted entry.",
            "record_daily_entry": "Ask me for each one's eggs by grade, losses, deaths and feed, "
            "and submit it.",
            "read_deliveries": "Ask what became of each delivery that is still a draft.",
            "list_payments": "Give me the day's takings by method.",
            "read_cash": "Ask me to count the cash box, and compare it with the book.",
            "read_stock": "End with what there is to sell tomorrow.",
        },
    ),
    Prompt(
        name="month_end",
        title="Month end",
        description="Check that a month is complete, go through its figures, and close the books.",
        needs=("read_sales_summary", "read_aging"),
        arguments={"month": "Such as 2026-11. Default: last month."},
        steps={
            "list_sales_orders": "Find the month's drafts, and ask whether each was delivered.",
            "read_production": "Give the eggs and laying rate, and any days with no entry.",
            "list_bank_lines": "Find lines that are still open. Statements are imported on the "
            "pages.",
            "list_expenses": "List unpaid bills, and ask whether any expense is missing.",
            "read_sales_summary": "Give net sales against the month before.",
            "read_profit": "Give the profit, and the feed cost of a dozen.",
            "read_tax_summary": "Give the tax, if the farm has any.",
            "read_aging": "Give what was owed on the month's last day, and how late it was.",
            "close_books": "Say what is unfinished, then ask whether to close through the "
            "month's last day. Only an owner can reopen.",
        },
    ),
    Prompt(
        name="chase_debts",
        title="Chase debts",
        description="Find who is late, and draft a reminder for each.",
        needs=("read_aging",),
        arguments={"customer": "One customer. Default: all who are overdue."},
        steps={
            "read_aging": "List who is overdue, longest first, with the amount and the days. "
            "Leave out what is not due yet. Ask me whom to chase.",
            "read_statement": "For each of those, check the latest payments and credit, and draft "
            "a short, polite message with the amount overdue.",
            "share_document": "Make their reminder, and show me its text and link. Send it only if "
            "I say so.",
            "record_payment": "If I say that someone has paid, record it.",
        },
    ),
    Prompt(
        name="recall",
        title="Recall eggs",
        description="Find everyone who got a flock's eggs of certain days, and stop further sales.",
        needs=("trace_eggs",),
        arguments={
            "flock": "The flock or house.",
            "date_from": "The first laying day affected.",
            "date_to": "The last laying day affected.",
        },
        steps={
            "record_withdrawal": "Ask for the flock and the laying days unless I gave them, and "
            "offer to withhold those eggs from sale at once.",
            "trace_eggs": "Trace that flock and those days. Follow next_cursor to the end, since "
            "a recall must miss nobody. List each customer with their orders and eggs, voided "
            "orders included, and say how many eggs sold then came from no known flock. Draft a "
            "notice that I can send.",
            "read_details": "Get those customers' phone numbers.",
            "read_stock": "Say how many of the eggs are withheld in stock.",
            "record_credit": "As eggs come back, offer a credit note for each order.",
        },
    ),
]
_BY_NAME = {prompt.name: prompt for prompt in PROMPTS}


def tools_needed(name: str) -> list[str]:
    return [PREFIX + tool for tool in _BY_NAME[name].needs] if name in _BY_NAME else []


def listings(tools: Container[str]) -> list[mcp_types.Prompt]:
    return [
        mcp_types.Prompt(
            name=prompt.name,
            title=prompt.title,
            description=prompt.description,
            arguments=[
                mcp_types.PromptArgument(name=name, description=about, required=False)
                for name, about in prompt.arguments.items()
            ],
        )
        for prompt in PROMPTS
        if _offered(prompt, tools)
    ]


def filled_in(
    name: str, arguments: Mapping[str, str], tools: Container[str]
) -> mcp_types.GetPromptResult:
    prompt = _BY_NAME.get(name)
    if not (prompt and _offered(prompt, tools)):
        raise MCPError(mcp_types.INVALID_PARAMS, "No such prompt. List the prompts again.")
    if not arguments.keys() <= prompt.arguments.keys():
        raise MCPError(mcp_types.INVALID_PARAMS, f"It takes only: {', '.join(prompt.arguments)}.")
    given = [_given(prompt, each, arguments.get(each, "")) for each in prompt.arguments]
    steps = [
        f"{PREFIX}{tool}: {step}" for tool, step in prompt.steps.items() if PREFIX + tool in tools
    ]
    numbered = [f"{number}. {step}" for number, step in enumerate(steps, 1)]
    text = "\n".join([prompt.description, *given, _MANNER, *numbered])
    message = mcp_types.PromptMessage(role="user", content=mcp_types.TextContent(text=text))
    return mcp_types.GetPromptResult(description=prompt.description, messages=[message])


def _offered(prompt: Prompt, tools: Container[str]) -> bool:
    return all(tool in tools for tool in tools_needed(prompt.name))


def _given(prompt: Prompt, name: str, value: str) -> str:
    if not value.strip():
        return f"{name}: not given. {prompt.arguments[name]}"
    try:
        return f"{name}: {json.dumps(clean_name(value), ensure_ascii=False)}"
    except ValueError as error:
        raise MCPError(mcp_types.INVALID_PARAMS, f"{name}: {error}.") from None
