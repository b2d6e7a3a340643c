"""What the servers are asked under load, and the proof that they answer alike."""

import random
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from benchmarks.client import BenchmarkFailed, Client, Request, http_call, tool_call
from benchmarks.load import FRESH_KEY, Load
from benchmarks.samples import Samples

Arguments = dict[str, Any]
Ask = Callable[[Arguments], Request]
# A first page's arguments, and how many pages to follow from there.
Walks = list[tuple[Arguments, int]]


@dataclass(frozen=True)
class Prepared:
    load: Load
    answers: list[Any]  # What every server must agree on.


def reading(client: Client, ask: Ask, walks: Walks) -> Prepared:
    """Cursors are each server's own, so only the pages that they lead to are compared."""
    load, answers = Load(), []
    for arguments, pages in walks:
        for _ in range(pages):
            request = ask(arguments)
            reply = client.send(request)
            load.requests.append(request)
            load.replies.append(reply.body)
            answers.append(reply.data)
            if not (cursor := answers[-1].pop("next_cursor", None)):
                break
            arguments = arguments | {"cursor": cursor}
    random.Random(0).shuffle(load.requests)
    return Prepared(load, answers)


def paying(client: Client, ours: Client, protocol: str, samples: Samples) -> Prepared:
    """Cluckwork voids each trial payment, so that every server starts from the same debt."""
    answers = []
    for debtor in samples.debtors[:3]:
        receipt = client.send(payment(debtor, "50.00", secrets.token_hex(8), protocol)).data
        void = {"reason": "A trial"}
        ours.send(http_call("POST", f"/api/v1/payments/{receipt.pop('id')}/void", void))
        answers.append(receipt)
    requests = [payment(debtor, "0.01", FRESH_KEY, protocol) for debtor in samples.debtors]
    return Prepared(Load(requests, marks=[b'"replayed":false']), answers)


def payment(customer: object, amount: str, key: str, protocol: str) -> Request:
    arguments = {"customer": customer, "amount": amount, "method": "cash"}
    options = {"idempotency_key": key, "allow_duplicate": True}
    return tool_call("record_payment", arguments | options, protocol)


def check_equal(name: str, ours: Prepared, theirs: Prepared) -> None:
    for own, other in zip(ours.answers, theirs.answers, strict=True):
        if own != other:
            raise BenchmarkFailed(f"{name} answers differently:\n{other!s:.1500}\n{own!s:.1500}")


def tool_walks(samples: Samples) -> dict[str, Walks]:
    """Cluckwork cuts a tool's page at 40 KB. These limits keep every server to the same rows."""
    fifty = {"limit": 50}
    return {
        "list_customers": [(fifty, 40)],
        "list_sales_orders": _orders(samples, "customer", 30),
        "list_order_payments": [({"order": id}, 1) for id in samples.paid_orders],
        "list_customer_balances": [(fifty, 4)],
        "read_aging": [(fifty, 4)],
    }


def route_walks(samples: Samples) -> dict[str, Walks]:
    return {
        "/customers": [({}, 40)],
        "/sales": _orders(samples, "customer_id", 50),
        "/sales/{id}/payments": [({"id": id}, 1) for id in samples.paid_orders],
    }


def ask_tool(name: str, protocol: str) -> Ask:
    return lambda arguments: tool_call(name, arguments, protocol)


def ask_route(path: str) -> Ask:
    def ask(arguments: Arguments) -> Request:
        query = {name: value for name, value in arguments.items() if name != "id"}
        return http_call("GET", f"/api/v1{path.format(**arguments)}", query)

    return ask


def _orders(samples: Samples, customer: str, limit: int) -> Walks:
    page = {"limit": limit}
    return [(page, 12), *((page | {customer: id}, 1) for id in samples.buyers[:12])]
