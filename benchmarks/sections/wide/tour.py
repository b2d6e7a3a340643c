"""Calls that are timed under a label, and the list of all that there is to call."""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import urlencode

import typer
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

from benchmarks.books.shelf import Book
from benchmarks.client import Client, Reply, Request, http_call, tool_call
from benchmarks.run import Run
from benchmarks.samples import samples_of
from cluckwork.app import create_app
from cluckwork.cli import command_line
from cluckwork.settings import Settings

Times = dict[str, list[float]]
API = "/api/v1"
_NOT_PAGES = (API, "/.well-known", "/openapi", "/healthz", "/readyz", "/metrics", "/oauth")
_MS_FOR_EACH_READ = 1000


@cache
def app() -> FastAPI:
    return create_app(Settings(metrics_token="listed"))


@cache
def routes() -> list[tuple[str, str, str]]:
    """Each route's name, method and path."""
    return [
        (route.name, method, route.path)
        for route in iter_route_contexts(app().routes)
        for method in (route.methods or set()) - {"HEAD", "OPTIONS"}
    ]


def route_named(name: str) -> tuple[str, str]:
    return next((method, path) for each, method, path in routes() if each == name)


def route_label(method: str, path: str) -> str:
    return f"{'route' if path.startswith(_NOT_PAGES) else 'page'} {method} {path}"


def surface() -> set[str]:
    return {
        *(f"tool {name.removeprefix('cluckwork_')}" for name in app().state.tools),
        *(route_label(method, path) for _, method, path in routes()),
        *_commands("command", typer.main.get_command(command_line())),
    }


def _commands(label: str, command: Any) -> Iterator[str]:
    if not hasattr(command, "commands"):
        yield label
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{label} {name}", inner)


class Tour:
    """A `case` tells apart two ways of calling the same thing."""

    def __init__(self, run: Run, book: Book, client: Client) -> None:
        self.run, self.book, self.client = run, book, client
        self.samples = samples_of(book)
        self.repeats = max(1, run.repeats // 50)
        self.times: Times = defaultdict(list)
        self.visited: set[str] = set()
        self._csrf_token = ""

    def note(self, label: str, ms: float, case: str = "") -> None:
        self.visited.add(label)
        if self.run.wants(full_label := f"{label} {case}".strip()):
            self.times[full_label].append(ms)

    def send(self, label: str, request: Request, case: str = "") -> Reply:
        reply = self.client.send(request)
        self.note(label, reply.ms, case)
        if cookie := reply.headers["Set-Cookie"]:
            self.client.headers["Cookie"] = cookie.partition(";")[0]
        if found := re.search(rb'name="csrf_token" value="([^"]+)"', reply.body):
            self._csrf_token = found[1].decode()
        return reply

    def look(self, label: str, request: Request, case: str = "") -> None:
        """Repeat a read, but not for long if it is slow."""
        if self.run.wants(f"{label} {case}"):
            spent = 0.0
            for _ in range(self.repeats):
                if (spent := spent + self.send(label, request, case).ms) > _MS_FOR_EACH_READ:
                    break

    def write_tool(self, name: str, arguments: dict[str, Any], case: str = "") -> Reply:
        key = {"idempotency_key": secrets.token_hex(8)}
        return self.send(f"tool {name}", tool_call(name, arguments | key), case)

    def http(self, method: str, path: str, id: object = None, /, **fields: Any) -> Reply:
        return self.send(route_label(method, path), http_call(method, filled(path, id), fields))

    def form(self, path: str, id: object = None, query: str = "", /, **fields: Any) -> Reply:
        body = urlencode(fields | self.form_secrets(), doseq=True).encode()
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        request = Request("POST", filled(path, id) + query, headers, body)
        return self.send(route_label("POST", path), request)

    def form_secrets(self) -> dict[str, str]:
        return {"csrf_token": self._csrf_token, "form_key": secrets.token_hex(8)}

    def untimed(self, path: str, **query: Any) -> Any:
        return self.client.send(http_call("GET", API + path, query)).data

    def newest(self, kind: str) -> str:
        """The id of the record of this kind that was last written."""
        return self.untimed("/audit", kind=kind, limit=1)["items"][0]["record_id"]


def filled(path: str, value: object) -> str:
    """No path has more than one parameter."""
    return re.sub(r"{\w+}", str(value), path)
