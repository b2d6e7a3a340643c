"""Calls that are timed under a label, and the list of all that there is to call."""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any
from urllib.parse import urlencode

import typer
from fastapi.routing import iter_route_contexts

from benchmarks.books.shelf import Book
from benchmarks.client import BenchmarkFailed, Client, Refused, Reply, Request, http_call
from benchmarks.run import Run
from cluckwork.cli import command_line
from tests.guards.surface import API, assembled_app

Times = dict[str, list[float]]
REFUSED = "(refused)"
_NOT_PAGES = (API, "/.well-known", "/openapi", "/healthz", "/readyz", "/metrics", "/oauth")
_REPEATS, _MS_FOR_EACH_READ = 3, 500


@cache
def routes() -> list[tuple[str, str, str]]:
    """Each route's name, method and path."""
    return [
        (route.name, method, route.path)
        for route in iter_route_contexts(assembled_app().routes)
        for method in (route.methods or set()) - {"HEAD", "OPTIONS"}
    ]


def route_label(method: str, path: str) -> str:
    return f"{'route' if path.startswith(_NOT_PAGES) else 'page'} {method} {path}"


def surface() -> set[str]:
    return {
        *(f"tool {name.removeprefix('cluckwork_')}" for name in assembled_app().state.tools),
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
        self.megabytes = 0.0
        self.times: Times = defaultdict(list)
        self.visited: set[str] = set()
        self._cookies: dict[str, str] = {}
        self._csrf_token = ""

    def note(self, label: str, ms: float, case: str = "") -> None:
        self.visited.add(label)
        if self.run.wants(full_label := " ".join(f"{label} {case}".split())):
            self.times[full_label].append(ms)

    def send(self, label: str, request: Request, case: str = "") -> Reply:
        reply = self.client.send(request)
        self.note(label, reply.ms, case)
        for cookie in reply.headers.get_all("Set-Cookie", ()):
            name, _, value = cookie.partition(";")[0].partition("=")
            self._cookies[name] = value
            self.client.headers["Cookie"] = "; ".join(map("=".join, self._cookies.items()))
        if reply.headers.get("Location", "").startswith("/sign-in?") and " /sign-" not in label:
            raise BenchmarkFailed(f"The tour was signed out before {label}.")
        if found := re.search(rb'name="csrf_token" value="([^"]+)"', reply.body):
            self._csrf_token = found[1].decode()
        return reply

    def send_first(self, label: str, requests: Iterable[Request], case: str = "") -> Request | None:
        """Time the first request that is accepted, or else the last refusal."""
        with self.run.surviving(f"{label} {case}"):
            for request in requests:
                try:
                    self.send(label, request, case)
                    return request
                except Refused as refusal:
                    last = refusal
            self.note(label, last.ms, f"{case} {REFUSED}")
        return None

    def look(self, label: str, requests: Iterable[Request], case: str = "") -> None:
        """Repeat what changes nothing, but not for long if it is slow."""
        if self.run.wants(f"{label} {case}") and (
            request := self.send_first(label, requests, case)
        ):
            for _ in range(_REPEATS - 1):
                if self.send(label, request, case).ms > _MS_FOR_EACH_READ:
                    break

    def http(self, method: str, path: str, id: object = None, /, **fields: Any) -> Reply:
        return self.send(route_label(method, path), http_call(method, filled(path, id), fields))

    def form(self, path: str, id: object = None, query: str = "", /, **fields: Any) -> Reply:
        request = self.form_request(filled(path, id) + query, fields)
        return self.send(route_label("POST", path), request)

    def form_request(self, address: str, fields: dict[str, Any]) -> Request:
        body = urlencode(fields | self.form_secrets(), doseq=True).encode()
        return Request("POST", address, {"Content-Type": "application/x-www-form-urlencoded"}, body)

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
