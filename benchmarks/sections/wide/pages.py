"""Every page and form that the app declares, with records that suit it."""

import re
import secrets
from collections.abc import Callable, Iterator
from types import SimpleNamespace

from benchmarks.client import Refused, Request
from benchmarks.samples import days_ago
from benchmarks.sections.wide.records import Records
from benchmarks.sections.wide.tour import API, Tour, filled, route_label, routes
from tests.guards.areas import merged
from tests.web.reading import Html

_PARTS = merged("PAGE_RECORDS")
# These leave a record or the books unfit for other forms, so they go last, in this order.
_LAST = ("delete", "cancel", "deplete", "return", "void", "archive", "merge", "month-end")
_UNTICKED = ("weekdays", "kind")  # Choices that a form may start without.
_TICKED = {"allow_unusual": ["true"], "allow_duplicate": ["true"]}


def open_every_page(tour: Tour, records: Records) -> None:
    for path in _unvisited(tour, "GET"):
        addresses = _addresses(path, records, busiest=True)
        tour.look(route_label("GET", path), [Request("GET", each) for each in addresses])


def send_every_form(tour: Tour, records: Records, write_up: Callable[[], Records]) -> None:
    """A form really writes, so it is sent once, and only about a new record."""
    paths = sorted(_unvisited(tour, "POST"), key=_turn)
    for at, path in enumerate(paths):
        if at and _turn(paths[at - 1]) < 0 <= _turn(path):
            records = write_up()
        label = route_label("POST", path)
        tour.send_first(label, _filled_forms(tour, _addresses(path, records), records))


def _turn(path: str) -> int:
    verb = path.rpartition("/")[2]
    return _LAST.index(verb) if verb in _LAST else -1


def _unvisited(tour: Tour, method: str) -> list[str]:
    return [
        path
        for _, each, path in routes()
        if each == method and not path.startswith(API)
        if (label := route_label(method, path)) not in tour.visited and tour.run.wants(label)
    ]


def _addresses(path: str, records: Records, busiest: bool = False) -> list[str]:
    if "{" not in path:
        return [path]
    ids = records.like(_PARTS.get(path.partition("/{")[0], []))
    ids = [id for id in ids if busiest or id not in records.busiest.values()]
    return [filled(path, id) for id in ids or ["base.css"]]


def _filled_forms(tour: Tour, addresses: list[str], records: Records) -> Iterator[Request]:
    """Each form as it is shown, and then with its blanks filled in."""
    for address in addresses:
        try:
            page = tour.client.send(Request("GET", address))
        except Refused:
            yield tour.form_request(address, {})
            continue
        shown = SimpleNamespace(text=page.body.decode(), headers={"content-type": "text/html"})
        fields = Html(shown).fields | _TICKED
        typed = _typed(tour, records)
        required = set(re.findall(r'<[^>]* name="([\w.]+)"[^>]* required', shown.text))
        for wanted in (required, typed.keys()):
            blank = [name for name in typed.keys() & wanted & fields.keys() if not fields[name][0]]
            given = {name: [typed[name], *fields[name][1:]] for name in blank}
            ticks = {name: typed[name] for name in _UNTICKED if name not in fields}
            yield tour.form_request(address, fields | given | ticks)


def _typed(tour: Tour, records: Records) -> dict[str, object]:
    chosen = ("customer", "product", "flock", "grade", "supply")
    counts = ("quantity", "birds", "eggs", "initial_count", "waiting_days", "percent", "loose")
    return {
        **{name: records.new[name] for name in chosen},
        **dict.fromkeys(counts, "2"),
        **dict.fromkeys(("amount", "price"), "3"),
        **dict.fromkeys(("date", "date_from", "date_to", "placement_date"), days_ago(0)),
        "category": records.new["expense_category"],
        "name": f"New {secrets.token_hex(4)}",
        "reason": "A mistake",
        "weekdays": "friday",
        "kind": "other",
        "password": tour.book.password,
    }
