"""Deciding what lines are: all of them in one transaction, or none."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.customers import customers
from cluckwork.core import holds
from cluckwork.core.errors import Conflict, Invalid, Refusal
from cluckwork.core.inputs import AnyCase, Input, Ref
from cluckwork.core.messages import Choice, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.costs import access, payables
from cluckwork.costs.bank import accepting, linking, proposals, records
from cluckwork.costs.bank.accepting import Step
from cluckwork.costs.bank.candidates import Leg
from cluckwork.costs.bank.proposals import Action, Proposal
from cluckwork.costs.suppliers import suppliers
from cluckwork.db.connection import Row
from cluckwork.db.schema.bank import bank_lines

MAX_DECISIONS = 100

Event = Literal["matched", "ignored", "reopened", "accepted"]
_EVENTS: dict[str, Event] = {"match": "matched", "ignore": "ignored", "undo": "reopened"}
_PARTIES = """
    SELECT customer_id, CAST(NULL AS uuid) FROM payments WHERE farm_id = :farm AND id = ANY(:ids)
    UNION SELECT customer_id, NULL FROM orders WHERE farm_id = :farm AND id = ANY(:ids)
    UNION SELECT NULL, supplier_id FROM expenses WHERE farm_id = :farm AND id = ANY(:ids)
    UNION SELECT NULL, supplier_id FROM supplier_payments WHERE farm_id = :farm AND id = ANY(:ids)
"""


class Decision(Input):
    id: UUID = Field(description="The line.")
    action: Annotated[Literal["accept", Action, "undo"], AnyCase] = Field(
        "accept",
        description="`accept` its first proposal, `match`, `ignore`, `undo`, or record a "
        "`payment`, `expense`, `supplier_payment`, `transfer`, `drawing` or `deposit`.",
    )
    target: Ref | None = Field(
        None,
        validation_alias="target_id",
        description="Record id (match), customer, category (expense), supplier or other account.",
    )
    invoice: UUID | None = Field(
        None, validation_alias="invoice_id", description="Order or bill to pay."
    )
    supplier: Ref | None = Field(None, validation_alias="supplier_id", description="Of an expense.")
    tax_rate: Ref | None = Field(None, validation_alias="tax_rate_id", description="Of an expense.")


class Decisions(Input):
    lines: list[Decision] = Field(min_length=1, max_length=MAX_DECISIONS, description="Each once.")
    keep_surplus_as_credit: bool = Field(False, description="Allows more than is owed.")


@dataclass(slots=True)
class Decided:
    items: list[records.BankLine]


@writes("bank_line.match")
async def decide(tx: Tx, data: Decisions) -> Decided:
    access.require_role(tx)
    ids = [each.id for each in data.lines]
    if len(set(ids)) < len(ids):
        raise Invalid("invalid_input", msg("Give each line once."))
    await records.lock(tx)
    lines = await records.find_all(tx, ids)
    steps = await _steps(tx, data.lines, lines)
    await _lock_parties(tx, steps)
    # Two lines are two movements of money, however alike. `_steps` looked for records of them.
    tx.holds_duplicates = False
    changes = {}
    for step in sorted(steps, key=lambda each: (each.line["line_date"], each.line["id"])):
        with _naming(tx, step.line):
            changes[step.line["id"]] = await _take(tx, step, data.keep_surplus_as_credit)
    # Lines are written last, since a void locks its customer before it reopens its line.
    for id, values in changes.items():
        await tx.update(bank_lines, id, values)
    decided = [records.show(tx, row) for row in await records.find_all(tx, ids)]
    for step, after in zip(steps, decided, strict=True):
        event = _EVENTS.get(step.action, "accepted")
        tx.audit("bank_line", after.id, event, records.show(tx, step.line), after)
    return Decided(decided)


@contextmanager
def _naming(tx: Tx, line: Row) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.details["line_id"] = line["id"]
        refusal.text = msg(
            "The line of {day} for {amount}: {problem}",
            day=line["line_date"],
            amount=tx.money(abs(line["amount_minor"])),
            problem=refusal.text,
        )
        raise


async def _steps(tx: Tx, decisions: Sequence[Decision], lines: Sequence[Row]) -> list[Step]:
    """Proposals are read before anything is posted, so they are those that the caller saw."""
    proposed = await proposals.for_lines(tx, lines)
    taken: set[Leg] = {
        (each.target, line["incoming"])
        for each, line in zip(decisions, lines, strict=True)
        if each.action == "match" and isinstance(each.target, UUID)
    }
    steps, legs = [], set()
    for decision, line in zip(decisions, lines, strict=True):
        with _naming(tx, line):
            step = await _step(tx, decision, line, proposed.get(line["id"], []), taken)
            if step.action == "match":
                if (leg := (step.target, line["incoming"])) in legs:
                    raise Conflict("already_matched", linking.TAKEN)
                legs.add(leg)
            steps.append(step)
    for step in steps:
        if tx.holds_duplicates and step.action not in _EVENTS:
            with _naming(tx, step.line):
                _hold_duplicate(step, proposed[step.line["id"]], taken)
    return steps


async def _step(
    tx: Tx, decision: Decision, line: Row, proposed: list[Proposal], taken: set[Leg]
) -> Step:
    if (line["status"] == "open") == (decision.action == "undo"):
        text = msg("It is {status} already.", status=Choice(line["status"]))
        raise Conflict("invalid_transition", text)
    step = Step(line=line, **{name: value for name, value in decision if name != "id"})
    if step.action == "accept":
        if step != Step(line=line, action="accept"):
            raise Invalid("invalid_input", msg("Say what to record it as, or give only the line."))
        if not (best := proposals.first_free(proposed, line["incoming"], taken)):
            raise Invalid("no_proposal", msg("It has no proposal. Say what to record it as."))
        return Step(
            line=line,
            action=best.action,
            target=best.target_id,
            invoice=best.invoice_id,
            supplier=best.supplier_id,
            tax_rate=best.tax_rate_id,
        )
    if step.action == "match" and not isinstance(step.target, UUID):
        raise Invalid("invalid_input", msg("Give the id of the record to match."))
    if step.action == "payment":
        return replace(step, target=await customers.filter_id(tx, step.target))
    if step.action == "supplier_payment":
        return replace(step, target=await suppliers.filter_id(tx, step.target))
    return step


def _hold_duplicate(step: Step, proposed: list[Proposal], taken: set[Leg]) -> None:
    for each in proposed:
        free = (each.target_id, step.line["incoming"]) not in taken
        if each.action == "match" and each.target_id and free:
            what = msg("A record of that amount on {day} has no line yet.", day=each.record_date)
            raise holds.duplicate(what, each.target_id)
        if step.action == "expense" and each.action == "supplier_payment" and each.invoice_id:
            raise holds.duplicate(msg("It may pay a bill that is recorded."), each.invoice_id)


async def _lock_parties(tx: Tx, steps: Sequence[Step]) -> None:
    """All at once and in the usual order, which one record after another would not keep."""
    ids = [
        id
        for step in steps
        for id in (step.target, step.invoice, step.line["record_id"])
        if isinstance(id, UUID)
    ]
    owners = await tx.all(_PARTIES, ids=ids)
    await ledger.lock_all(tx, {*ids, *(id for id, _ in owners if id)})
    await payables.lock(tx, [(id, None) for id in (*ids, *(id for _, id in owners))])


async def _take(tx: Tx, step: Step, keep_surplus: bool) -> dict[str, object]:
    """Do it, and return what the line's columns become."""
    line, record_id = step.line, None
    if step.action == "match":
        assert isinstance(step.target, UUID)
        await linking.prepare(tx, line, record_id := step.target)
    elif step.action == "undo" and line["made_record"] and line["record_id"]:
        await accepting.void_record(tx, line)
    elif step.action not in _EVENTS:
        record_id = await accepting.make_record(tx, step, keep_surplus)
    return {
        "record_id": record_id,
        "made_record": step.action not in _EVENTS,
        "ignored": step.action == "ignore",
    }
