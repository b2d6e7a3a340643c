"""Lines with their proposals."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.core.access import ADMIN_ONLY, COSTS_READ
from cluckwork.core.inputs import Dates, Name, Ref
from cluckwork.core.messages import plural_msg
from cluckwork.core.notices import Notice, Watch
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended
from cluckwork.costs import access
from cluckwork.costs.bank import proposals, records, text
from cluckwork.costs.bank.proposals import MAX_PROPOSALS, Proposal
from cluckwork.db.connection import Row

_LISTING = Listing(
    "bank_line",
    records.LINES,
    {"r.line_date": date, "r.id": UUID},
    {
        "status": "r.status = :status",
        "account": "r.account_id = :account",
        "code": "strpos(r.text_key, :code) > 0",
        "date_from": "r.line_date >= :date_from",
        "date_to": "r.line_date <= :date_to",
    },
    descending=True,
)
_OPEN = "SELECT count(*), min(line_date) FROM bank_lines WHERE farm_id = :farm AND status = 'open'"


class BankLineQuery(Dates, PageQuery):
    status: records.Status | None = Field(None, description="`open`, `matched` or `ignored`.")
    account: Ref | None = Field(None, validation_alias="account_id", description="Name or kind.")
    reference: Name | None = Field(None, description="A code or name in its text.")


@dataclass(slots=True, kw_only=True)
class ProposedLine(records.BankLine):
    proposals: list[Proposal]


@reads
async def page(tx: Tx, query: BankLineQuery) -> Page[ProposedLine]:
    access.require_role(tx)
    rows: list[Row] = []

    def show(tx: Tx, row: Row) -> ProposedLine:
        rows.append(row)
        return extended(records.show(tx, row), ProposedLine, [])

    found = await _LISTING.page(
        tx,
        query,
        show,
        status=query.status,
        account=query.account and (await money_accounts.find(tx, query.account))["id"],
        code=query.reference and (text.key(query.reference) or query.reference),
        date_from=query.date_from,
        date_to=query.date_to,
    )
    proposed = await proposals.for_lines(tx, rows)
    for line in found.items:
        line.proposals = proposed.get(line.id, [])[:MAX_PROPOSALS]
    return found


@reads
async def get(tx: Tx, id: UUID) -> ProposedLine:
    access.require_role(tx)
    rows = await records.find_all(tx, [id])
    proposed = (await proposals.for_lines(tx, rows)).get(id, [])
    return extended(records.show(tx, rows[0]), ProposedLine, proposed[:MAX_PROPOSALS])


async def _unmatched(tx: Tx) -> AsyncIterator[Notice]:
    count, oldest = await tx.one(_OPEN)
    if count:
        told = plural_msg(
            "{count} bank line is not matched, from {day}.",
            "{count} bank lines are not matched, the oldest from {day}.",
            count,
            day=oldest,
        )
        yield Notice("bank_lines", told, "/bank")


UNMATCHED = Watch(_unmatched, ADMIN_ONLY, COSTS_READ)
