"""The record of a shared document: listing it, and revoking its link."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.core import clock
from cluckwork.core.access import SALES_ACCESS, SALES_WRITE
from cluckwork.core.data_sets import DataSet, join
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import Dates
from cluckwork.core.kinds import Move, RecordKind, name_in
from cluckwork.core.messages import Choice, msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema.documents import document_links
from cluckwork.documents import reading
from cluckwork.documents.catalogue import PAPERS
from cluckwork.documents.model import Kind, Subject

Mail = Literal["queued", "retrying", "sent", "failed", "cancelled"]
MailProblem = Literal["refused", "unreachable", "no_address", "changed", "unprintable"]

_CUSTOMER = name_in("customers", "customer_id")
# A failed attempt is rolled back, so only the queue knows that there has been one.
_RETRYING = """(r.mail = 'queued' AND EXISTS (
    SELECT FROM pgqueuer j WHERE j.farm_id = :farm AND j.attempts > 0
      AND position(convert_to(CAST(r.id AS text), 'UTF8') IN j.payload) > 0))"""
_LINKS = f"""
    SELECT r.*, {_CUSTOMER} AS customer, {_RETRYING} AS retrying
    FROM document_links r WHERE r.farm_id = :farm
"""
# Revoking a link, or sending its document again, is how a failure is dealt with.
_UNDELIVERED = f"""
    r.mail IN ('queued', 'failed') AND (r.mail = 'failed' OR {_RETRYING})
    AND r.revoked_at IS NULL AND r.expires_at > now() AND NOT EXISTS (
        SELECT FROM document_links later
        WHERE later.farm_id = :farm AND later.customer_id = r.customer_id AND later.id > r.id
          AND later.kind = r.kind AND later.record_id IS NOT DISTINCT FROM r.record_id
          AND later.mail IS NOT NULL)
"""
_LISTING = Listing(
    "shared_document",
    _LINKS,
    {"r.id": UUID},
    {
        "kind": "r.kind = :kind",
        "record_id": "r.record_id = :record_id",
        "customer": "r.customer_id = :customer",
        "undelivered": _UNDELIVERED,
    },
    descending=True,
)


class LinkQuery(PageQuery):
    kind: Kind | None = None
    record_id: UUID | None = Field(None, description="An order's or a payment's id.")
    customer: CustomerFilter = None
    undelivered: bool = Field(False, description="Only mail that failed or is being retried.")


@dataclass(slots=True, kw_only=True)
class Link:
    id: Id
    kind: Kind
    record_id: Id | None
    number: str | None
    customer_id: Id | None
    customer: str | None
    date_from: date | None
    date_to: date | None
    status: Literal["active", "revoked"]
    expired: bool
    expires_at: datetime
    mail: Mail | None
    mail_problem: MailProblem | None
    opens: int
    last_opened_at: datetime | None
    created_at: datetime

    @property
    def works(self) -> bool:
        return self.status == "active" and not self.expired


def show(tx: Tx, row: Row) -> Link:
    derived = {
        "status": "revoked" if row["revoked_at"] else "active",
        "expired": row["expires_at"] <= clock.now(),
        "mail": "retrying" if row["retrying"] else row["mail"],
    }
    stored = {name: row[name] for name in Link.__dataclass_fields__ if name not in derived}
    return Link(**stored, **derived)


async def load(tx: Tx, id: UUID) -> Link:
    if row := await tx.first(f"{_LINKS} AND r.id = :id", id=id):
        return show(tx, row)
    raise NotFound(KIND.noun)


@reads
async def get(tx: Tx, id: UUID) -> Link:
    tx.require(SALES_ACCESS, msg("see shared documents"))
    return await load(tx, id)


async def find(tx: Tx, query: LinkQuery) -> Page[Link]:
    """Newest first."""
    tx.require(SALES_ACCESS, msg("see shared documents"))
    customer = await customers.filter_id(tx, query.customer)
    filters = query.model_dump(include={"kind", "record_id", "undelivered"})
    return await _LISTING.page(tx, query, show, customer=customer, **filters)


page = reads(find)


async def proof_of(tx: Tx, link: Link) -> reading.Proof | None:
    """Its document as the books have it now. None if that is gone, or is now someone else's."""
    id = link.customer_id if PAPERS[link.kind].about == "customer" else link.record_id
    subject = Subject(id, Dates(date_from=link.date_from, date_to=link.date_to))
    try:
        proof = await reading.load(tx, link.kind, subject)
    except NotFound:
        return None
    customer = proof.document.customer
    return proof if (customer and customer.id) == link.customer_id else None


@writes("shared_document.revoke")
async def revoke(tx: Tx, id: UUID) -> Link:
    tx.require(SALES_ACCESS, msg("revoke links"))
    await tx.execute(
        "SELECT FROM document_links WHERE farm_id = :farm AND id = :id FOR UPDATE", id=id
    )
    before = await load(tx, id)
    KIND.check_move(tx, before.status, "revoked")
    stopped = {"mail": "cancelled"} if before.mail in ("queued", "retrying") else {}
    await tx.update(document_links, id, {"revoked_at": clock.now(), **stopped})
    after = await load(tx, id)
    tx.audit(KIND.name, id, "revoked", before, after)
    return after


_REVOKING = msg(
    "The link will stop working for good, and mail that is still waiting will not be sent. "
    "A copy that someone has already saved stays with them."
)
KIND = RecordKind(
    name="shared_document",
    noun=msg("shared document"),
    table=document_links,
    label=f"coalesce(r.number, {_CUSTOMER}, r.kind)",
    view=Link,
    load=load,
    title=lambda link: msg(
        "{kind} {which}",
        kind=Choice(link.kind),
        which=link.number or link.date_to or link.customer or "",
    ),
    readers=SALES_ACCESS,
    write_scope=SALES_WRITE,
    moves=[Move("active", "revoked", SALES_ACCESS, "revoke", _REVOKING, revoke)],
    facts="customer date_from date_to",
    exports=[
        DataSet(
            name="shared-documents",
            about=msg("Documents that were shared or mailed, without their links."),
            table="document_links",
            joins=join("customers", "c", "r.customer_id"),
            columns="""r.id, r.created_at, r.kind, r.record_id, r.number, r.customer_id,
                c.name AS customer, r.date_from, r.date_to, r.expires_at, r.revoked_at, r.mail,
                r.mail_problem, r.opens, r.last_opened_at""",
            dated_by="CAST(r.created_at AT TIME ZONE :timezone AS date)",
        )
    ],
    api_path="/shared-documents",
    page_path="/shared-documents",
)
