"""Medicines and vaccinations given to a flock, and the withdrawals that they call for."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field

from cluckwork.core import clock, holds
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, ENTRIES_WRITE
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import (
    LATEST,
    AnyCase,
    Dates,
    Day,
    Input,
    Name,
    Ref,
    Text,
    Whole,
    WithReason,
)
from cluckwork.core.kinds import RecordKind, name_in, voiding
from cluckwork.core.messages import msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.text import containing, name_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, from_row
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import treatments
from cluckwork.production import exports, withdrawals
from cluckwork.production.dates import check_order
from cluckwork.production.flocks import FlockFilter, flocks

MAX_WAITING_DAYS = 365

_ALSO_CALLED = {"treatment": "medicine", "medication": "medicine", "vaccine": "vaccination"}


def _usual_word(kind: Any) -> Any:
    return _ALSO_CALLED.get(kind, kind) if isinstance(kind, str) else kind


TreatmentKind = Annotated[
    Literal["medicine", "vaccination", "other"], BeforeValidator(_usual_word), AnyCase
]

# A dose stays due until the flock leaves, or is given the same product again.
_DUE = """r.status = 'recorded' AND r.next_due IS NOT NULL
    AND (SELECT status FROM flocks WHERE farm_id = :farm AND id = r.flock_id) = 'active'
    AND NOT EXISTS (
        SELECT FROM treatments t
        WHERE t.farm_id = :farm AND t.flock_id = r.flock_id AND t.product_key = r.product_key
          AND t.status = 'recorded' AND (t.date_from, t.id) > (r.date_from, r.id))"""
_TREATMENTS = f"""
    SELECT r.*, {name_in("flocks", "flock_id")} AS flock, {_DUE} AS due,
        (SELECT date_to FROM withdrawals
         WHERE farm_id = :farm AND id = r.withdrawal_id AND status = 'recorded') AS withheld_to
    FROM treatments r WHERE r.farm_id = :farm
"""
_FILTERS = {
    "flock": "r.flock_id = :flock",
    "among": "r.flock_id = ANY(:among)",
    "kind": "r.kind = :kind",
    "product": "r.product_key LIKE :product",
}
_GIVEN = Listing(
    "treatments",
    _TREATMENTS,
    {"r.date_from": date, "r.id": UUID},
    _FILTERS | {"date_from": "r.date_to >= :date_from", "date_to": "r.date_from <= :date_to"},
    descending=True,
)
_TO_GIVE = Listing(
    "treatments due",
    f"{_TREATMENTS} AND {_DUE}",
    {"r.next_due": date, "r.id": UUID},
    _FILTERS | {"date_from": "r.next_due >= :date_from", "date_to": "r.next_due <= :date_to"},
)
_TWIN = f"""
    SELECT id FROM treatments
    WHERE farm_id = :farm AND flock_id = :flock AND date_from = :day AND product_key = :product
      AND status = 'recorded' AND {holds.JUST_NOW}
"""


class NewTreatment(Input):
    flock: Ref = Field(validation_alias="flock_id", description="Name or id.")
    kind: TreatmentKind = Field("medicine", description="`medicine`, `vaccination` or `other`.")
    product: Name = Field(description="What was given.")
    batch: Name | None = Field(None, description="Its batch number.")
    date_from: Day | None = Field(None, description="First day given. Default: today.")
    date_to: Day | None = Field(None, description="Last day given. Default: the first.")
    waiting_days: Annotated[int, Field(ge=0, le=MAX_WAITING_DAYS), Whole] | None = Field(
        None, description="Withholds eggs from the first day to this many after the last. 0: none."
    )
    next_due: Day | None = Field(None, description="When it must be given again.")
    note: Text | None = Field(None, description="Such as the dose and the vet.")


class TreatmentQuery(Dates, PageQuery):
    flock: FlockFilter = None
    kind: TreatmentKind | None = Field(None, description="`medicine`, `vaccination` or `other`.")
    product: Name | None = Field(None, description="Part of its name.")
    due: bool = Field(False, description="Doses still to give, soonest first, by next_due.")


@dataclass(slots=True)
class Treatment:
    id: Id
    flock_id: Id
    flock: str
    status: Literal["recorded", "voided"]
    kind: TreatmentKind
    product: str
    batch: str | None
    date_from: date
    date_to: date
    waiting_days: int | None
    withdrawal_id: Id | None
    withheld_to: date | None
    next_due: date | None
    due: bool  # The next dose has not been recorded.
    note: str | None
    void_reason: str | None


def show(tx: Tx, row: Row) -> Treatment:
    return from_row(Treatment, row)


async def load(tx: Tx, id: UUID) -> Treatment:
    row = await tx.first(f"{_TREATMENTS} AND r.id = :id", id=id)
    if row is None:
        raise NotFound(KIND.noun)
    tx.require_flock(row["flock_id"], KIND.noun)
    return show(tx, row)


get = reads(load)


async def find(tx: Tx, query: TreatmentQuery) -> Page[Treatment]:
    return await (_TO_GIVE if query.due else _GIVEN).page(
        tx,
        query,
        show,
        flock=await flocks.filter_id(tx, query.flock),
        among=tx.caller.flock_ids,
        product=query.product and containing(query.product),
        **query.model_dump(include={"kind", "date_from", "date_to"}),
    )


page = reads(find)


async def add(tx: Tx, data: NewTreatment) -> tuple[Treatment, withdrawals.ChangedWithdrawal | None]:
    first = holds.happened_on(tx, data.date_from, "date_from")
    last = data.date_to or first
    check_order(date_from=first, date_to=last, next_due=data.next_due)
    flock = await flocks.lock(tx, data.flock)
    key = name_key(data.product)
    if tx.holds_duplicates and (
        twin := await tx.value(_TWIN, flock=flock["id"], day=first, product=key)
    ):
        what = msg('This treatment was just recorded for "{flock}".', flock=flock["name"])
        raise holds.duplicate(what, twin)
    withdrawal = None
    if data.waiting_days:
        until = min(last + timedelta(data.waiting_days), LATEST)
        days = withdrawals.NewWithdrawal(date_from=first, date_to=until, medicine=data.product)
        withdrawal = await withdrawals.add(tx, flock["id"], days)
    row = data.model_dump(include={"kind", "product", "batch", "waiting_days", "next_due", "note"})
    row |= {"id": clock.new_id(), "flock_id": flock["id"], "product_key": key}
    row |= {"date_from": first, "date_to": last, "withdrawal_id": withdrawal and withdrawal.id}
    await tx.insert(treatments, [row])
    treatment = await load(tx, row["id"])
    tx.audit(KIND.name, treatment.id, "created", after=treatment)
    return treatment, withdrawal


@writes("treatment.void")
async def void(tx: Tx, id: UUID, data: WithReason) -> Treatment:
    await flocks.lock(tx, (await load(tx, id)).flock_id)
    before = await load(tx, id)
    KIND.check_move(tx, before.status, "voided")
    if before.withdrawal_id and before.withheld_to:
        await withdrawals.make_void(tx, before.withdrawal_id, data)
    await tx.update(treatments, id, {"status": "voided", "void_reason": data.reason})
    after = await load(tx, id)
    tx.audit(KIND.name, id, "voided", before, after)
    return after


KIND = RecordKind(
    name="treatment",
    noun=msg("treatment"),
    table=treatments,
    label=name_in("flocks", "flock_id"),
    view=Treatment,
    load=load,
    title=lambda each: msg("Treatment of {flock}, {day}", flock=each.flock, day=each.date_from),
    readers=ANY_ROLE,
    write_scope=ENTRIES_WRITE,
    moves=[voiding("recorded", ADMIN_ONLY, void, WithReason)],
    facts="flock date_from date_to next_due",
    exports=[exports.TREATMENTS],
    api_path="/treatments",
    page_path="/treatments",
)
