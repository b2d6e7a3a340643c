"""Cluckwork with one more tool, which does nothing: the floor under every call."""

from dataclasses import dataclass

from fastapi import FastAPI

from cluckwork import app as assembly
from cluckwork.core.access import ANY_ROLE
from cluckwork.core.context import Context
from cluckwork.core.inputs import Input
from cluckwork.mcp.calls import ServedTool
from cluckwork.mcp.registry import Tools

tools = Tools("Benchmark", ANY_ROLE)


@dataclass(slots=True)
class Nothing:
    done: bool = True


@tools.read(mirrors=["get_farm"])
async def do_nothing(ctx: Context, args: Input) -> Nothing:
    """Returns at once."""
    return Nothing()


def worker() -> FastAPI:
    app = assembly.worker()
    app.state.tools.update({tool.name: ServedTool(tool) for tool in tools.declared})
    return app
