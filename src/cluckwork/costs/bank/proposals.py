"""What an open line probably is. Proposals are worked out when read, so none goes stale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal
from uuid import UUID

from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.costs.bank import candidates, text
from cluckwork.costs.bank.clues import Clues, gather
from cluckwork.db.connection import Row

MAX_PROPOSALS = 3
PROPOSED_DAYS = 10

Action = Literal[
    "match", "payment", "expense", "supplier_payment", "transfer", "drawing", "deposit", "ignore"
]
Basis = Literal["reference", "name", "earlier_choice", "amount"]

_NAMES = " UNION ALL ".join(
    f"SELECT id, name, status FROM {table} WHERE farm_id = :farm AND id = ANY(:ids)"
    for table in ("customers", "suppliers", "expense_categories", "money_accounts")
)


@dataclass(slots=True, kw_only=True)
class Proposal:
    """Its ids are what a decision on the line takes."""

    action: Action
    based_on: Basis
    name: str | None = None  # Of the customer, supplier, category or other account.
    record_date: date | None = None  # Of the record to match.
    target_id: Id | None = None
    invoice_id: Id | None = None  # The order or the bill that it pays.
    supplier_id: Id | None = None
    tax_rate_id: Id | None = None


Found = tuple[Proposal, UUID | None]  # With the id of whatever gives it its name.


async def for_lines(tx: Tx, lines: Sequence[Row]) -> dict[UUID, list[Proposal]]:
    """The proposals of each open line, the likeliest first."""
    if not (waiting := [line for line in lines if line["status"] == "open"]):
        return {}
    clues = await gather(tx, waiting)
    found = {line["id"]: [*_records(line, clues), *_new(line, clues)] for line in waiting}
    ids = {id for each in found.values() for _, id in each if id}
    named = {row["id"]: row for row in await tx.all(_NAMES, ids=list(ids))}
    proposals = {}
    for line_id, each in found.items():
        distinct: dict[tuple[str, UUID | None], Proposal] = {}
        for proposal, id in each:
            proposal.name = named[id]["name"] if id else None
            if proposal.action == "match" or not id or named[id]["status"] == "active":
                distinct.setdefault((proposal.action, proposal.target_id), proposal)
        proposals[line_id] = list(distinct.values())
    return proposals


def first_free(
    proposals: Sequence[Proposal], incoming: bool, taken: set[candidates.Leg]
) -> Proposal | None:
    """The likeliest, given the records that other lines took. Its own record joins them."""
    for each in proposals:
        if each.action != "match":
            return each if each is proposals[0] else None
        if (each.target_id, incoming) not in taken:
            taken.add((each.target_id, incoming))
            return each
    return None


def _party(movement: Row) -> UUID | None:
    names = ("customer_id", "supplier_id", "category_id", "other_account_id")
    return next((movement[name] for name in names if movement[name]), None)


def _records(line: Row, clues: Clues) -> Iterator[Found]:
    """A record that exists comes first, since accepting the line as new would count it twice."""
    named = clues.named_in(line)
    near = [
        each
        for each in clues.records.by_amount(line, PROPOSED_DAYS)
        if not candidates.other_receipt(line, each)
    ]
    ranked: list[tuple[Basis, list[Row]]] = [
        ("reference", clues.records.by_reference(line)),
        ("name", [each for each in near if named and _party(each) == named]),
        # Not a record of someone else than the line names.
        ("amount", [m for m in near if not (named and (m["customer_id"] or m["supplier_id"]))]),
    ]
    for basis, movements in ranked:
        for each in movements:
            misfiled = basis != "amount" and each["method"] not in (None, "cash")
            if each["account_id"] == line["account_id"] or misfiled:
                match = Proposal(
                    action="match",
                    based_on=basis,
                    record_date=each["day"],
                    target_id=each["record_id"],
                )
                yield match, _party(each)


def _new(line: Row, clues: Clues) -> list[Found]:
    settling = _payments(line, clues) if line["incoming"] else _supplier_payments(line, clues)
    found = [*settling, *_as_before(line, clues)]
    order = ("reference", "name", "earlier_choice", "amount")
    return sorted(found, key=lambda each: order.index(each[0].based_on))


def _payments(line: Row, clues: Clues) -> Iterator[Found]:
    def of(customer_id: UUID, basis: Basis, order_id: UUID | None = None) -> Found:
        payment = Proposal(
            action="payment", based_on=basis, target_id=customer_id, invoice_id=order_id
        )
        return payment, customer_id

    for code in sorted(text.codes(line) & clues.orders.keys()):
        order = clues.orders[code]
        fits = line["amount_minor"] <= order["open_minor"]
        yield of(order["customer_id"], "reference", order["id"] if fits else None)
    if named := clues.named_in(line):
        yield of(named, "name")
    if debtor := clues.only_debtor.get(line["amount_minor"]):
        yield of(debtor, "amount")


def _supplier_payments(line: Row, clues: Clues) -> Iterator[Found]:
    def of(bill: Row, basis: Basis) -> Found:
        fits = amount <= bill["open_minor"] or not bill["supplier_id"]
        payment = Proposal(
            action="supplier_payment",
            based_on=basis,
            target_id=bill["supplier_id"],
            invoice_id=bill["id"] if fits else None,
        )
        return payment, bill["supplier_id"] or bill["category_id"]

    amount, codes, named = -line["amount_minor"], text.codes(line), clues.named_in(line)
    for bill in clues.bills:
        if bill["reference"] and text.key(bill["reference"]) in codes:
            yield of(bill, "reference")
    exact = [bill for bill in clues.bills if bill["open_minor"] == amount]
    if named:
        theirs = [bill for bill in (*exact, *clues.bills) if bill["supplier_id"] == named]
        yield from (of(bill, "name") for bill in theirs[:1])
    if len(exact) == 1:
        yield of(exact[0], "amount")


def _as_before(line: Row, clues: Clues) -> list[Found]:
    """Text as general as "Deposit" has gone to several people, so two choices must agree."""
    chosen = [_repeat(row) for row in clues.earlier.get((line["party_key"], line["incoming"]), ())]
    return [chosen[0]] if chosen and chosen[0] and chosen[0] == chosen[-1] else []


def _repeat(row: Row) -> Found | None:
    again = Proposal(action="ignore", based_on="earlier_choice")
    match row["kind"]:
        case None:
            pass
        case "payment" if row["incoming"]:
            again.action, again.target_id = "payment", row["customer_id"]
        case "expense":
            again.action, again.target_id = "expense", row["category_id"]
            again.supplier_id, again.tax_rate_id = row["supplier_id"], row["tax_rate_id"]
        case "supplier_payment" if row["supplier_id"]:
            again.action, again.target_id = "supplier_payment", row["supplier_id"]
        case "cash_movement":
            again.action = row["cash_kind"]
            again.target_id = row["other_account_id"] if again.action == "transfer" else None
        case _:
            return None
    return again, again.target_id
