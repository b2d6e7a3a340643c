"""One record's history, as anyone who may read the record may see it."""

import datetime as dt
from dataclasses import dataclass
from uuid import UUID

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from cluckwork.commerce.orders.records import DiscountReason, OrderLine
from cluckwork.commerce.payments.records import Method
from cluckwork.core.access import SALES_ACCESS, Via
from cluckwork.core.inputs import Ref
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.oversight.subjects import SUBJECTS
from cluckwork.oversight.transitions import State
from cluckwork.production.entries.counts import GradeLine

_MONEY_TIER_ONLY = frozenset({"credit_limit"})
_LISTING = Listing(
    "history",
    "SELECT * FROM audit_events WHERE farm_id = :farm AND kind = :kind AND record_id = :record",
    {"id": UUID},
    descending=True,
)


class Facts(TypedDict, total=False):
    """The fields whose values a history shows. Free text is named in `changed` and no more."""

    name: str | None
    status: State | None
    customer: str | None
    flock: str | None
    grade: str | None
    unit: str | None
    date: dt.date | None
    date_from: dt.date | None
    date_to: dt.date | None
    order_date: dt.date | None
    due_date: dt.date | None
    payment_date: dt.date | None
    placement_date: dt.date | None
    depleted_on: dt.date | None
    laid_on: dt.date | None
    price: Money | None
    total: Money | None
    amount: Money | None
    credit_limit: Money | None
    method: Method | None
    discount_reason: DiscountReason | None
    payment_terms_days: int | None
    lines: list[OrderLine] | None
    grades: list[GradeLine] | None
    eggs: int | None
    total_eggs: int | None
    cracked: int | None
    dirty: int | None
    discarded: int | None
    deaths: int | None
    initial_count: int | None
    live_birds: int | None
    withheld: bool | None


_FACTS = TypeAdapter(Facts)


@dataclass(slots=True)
class HistoryEvent:
    id: Id
    at: dt.datetime
    action: str
    user_id: Id | None
    user: str
    via: Via
    app: str | None
    changed: list[str]
    before: Facts
    after: Facts


@reads
async def read(tx: Tx, kind: str, ref: Ref, query: PageQuery) -> Page[HistoryEvent]:
    """Newest first."""
    record = await SUBJECTS[kind].load(tx, ref)
    return await _LISTING.page(tx, query, _event, kind=kind, record=record.id)


def _event(tx: Tx, row: Row) -> HistoryEvent:
    hidden = frozenset() if tx.may(SALES_ACCESS) else _MONEY_TIER_ONLY
    before, after = (
        {name: value for name, value in (fields or {}).items() if name not in hidden}
        for fields in (row["before"], row["after"])
    )
    return HistoryEvent(
        row["id"],
        row["created_at"],
        row["action"],
        row["user_id"],
        row["user_name"],
        row["via"],
        row["app_name"],
        sorted(before | after),
        _FACTS.validate_python(before),
        _FACTS.validate_python(after),
    )
