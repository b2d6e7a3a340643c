"""Sharing one document: a link, a text to paste, and mail if it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Literal
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import Field

from cluckwork.core import clock, holds
from cluckwork.core.access import FARM_READ
from cluckwork.core.context import Context
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import AnyCase, Dates, Ref, Whole
from cluckwork.core.messages import FieldName, msg, sentences
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.schema.documents import document_links
from cluckwork.documents import finding
from cluckwork.documents.catalogue import PAPERS
from cluckwork.documents.model import Document, Kind, Subject
from cluckwork.documents.pdf.printing import require_printable
from cluckwork.documents.sharing import addresses, links, mailing
from cluckwork.documents.wording import sheet_of
from cluckwork.identity import farms

LINK_DAYS = 30
MAX_LINK_DAYS = 365

Delivery = Literal["not_asked", "queued", "not_set_up", "no_address"]

_JUST_MAILED = f"""
    SELECT id FROM document_links
    WHERE farm_id = :farm AND customer_id = :customer_id AND kind = :kind AND {holds.JUST_NOW}
      AND record_id IS NOT DISTINCT FROM :record_id AND mail IN ('queued', 'sent')
      AND date_from IS NOT DISTINCT FROM :date_from AND date_to IS NOT DISTINCT FROM :date_to
"""


class Sharing(Dates):
    send: bool = Field(False, description="Also email it to the customer.")
    days: Annotated[int, Field(ge=1, le=MAX_LINK_DAYS), Whole] = Field(
        LINK_DAYS, description="The link's life."
    )


class Share(Sharing):
    kind: Annotated[Kind, AnyCase] = Field(
        description="`invoice`, `credit_note`, `receipt`, `statement`, `reminder`, "
        "`delivery_note` or `inspection` (medicine, mortality and egg supplier records)."
    )
    id: Ref | None = Field(
        None,
        description="Order, payment or customer: id, number or name. "
        "A customer means their latest. None for `inspection`.",
    )


@dataclass(slots=True, kw_only=True)
class Shared:
    id: Id  # The link's, by which it is revoked.
    kind: Kind
    number: str | None
    dated: date
    customer_id: Id | None
    customer: str | None
    url: str | None = None  # Null in a dry run.
    expires_on: date
    mail: Delivery
    text: str


async def share(ctx: Context, data: Share) -> Shared:
    ctx.caller.require_scope(FARM_READ)  # Here too, since a replay runs none of the write.
    shared = await _share(ctx, data)
    await add_addresses(ctx, [shared])
    return shared


async def add_addresses(ctx: Context, shared: Sequence[Shared]) -> None:
    if shared and not ctx.attempt.dry_run:
        urls = await addresses.give_out(ctx, [each.id for each in shared])
        for each, url in zip(shared, urls, strict=True):
            each.url, each.text = url, f"{each.text}\n{url}"


@writes("shared_document.create")
async def _share(tx: Tx, data: Share) -> Shared:
    paper = PAPERS[data.kind]
    dates = Dates(date_from=data.date_from, date_to=data.date_to)
    subject = Subject(await finding.record_of(tx, paper, data.id), dates)
    document = await paper.read(tx, subject)
    if document.stamp:
        raise Conflict(
            "document_withdrawn",
            msg("This document is marked “{stamp}”, so it is not shared.", stamp=document.stamp),
        )
    shared = await add(tx, document, subject.id, data)
    if shared.mail == "no_address":
        problem = (
            msg('"{name}" has no single email address. Save one first.', name=shared.customer)
            if shared.customer
            else msg("Mail goes only to a customer's stored address, and this has no customer.")
        )
        advice = msg("Without {send}, you get a link to pass on.", send=FieldName("send"))
        raise Invalid("no_email", sentences([problem, advice]))
    return shared


async def add(tx: Tx, document: Document, record_id: UUID | None, how: Sharing) -> Shared:
    await require_printable(sheet_of(await farms.load(tx), document))
    paper, customer = PAPERS[document.kind], document.customer
    delivery = _delivery(tx, document, how.send)
    which = {
        "kind": document.kind,
        "record_id": None if paper.about == "customer" else record_id,
        "customer_id": customer and customer.id,
        # The period is fixed now, so that the link never shows the days that follow.
        "date_from": document.date_from,
        "date_to": document.day if paper.dates else None,
    }
    if delivery == "queued" and tx.holds_duplicates:
        await tx.advisory_lock("mailing documents")
        if twin := await tx.value(_JUST_MAILED, **which):
            raise holds.duplicate(msg("This document was just mailed to that customer."), twin)
    id, expires_at = clock.new_id(), clock.now() + timedelta(how.days)
    row = {"id": id, "number": document.own_number, "expires_at": expires_at}
    row["mail"] = "queued" if delivery == "queued" else None
    await tx.insert(document_links, [which | row])
    tx.audit(links.KIND.name, id, "created", after=await links.load(tx, id))
    if delivery == "queued":
        await mailing.mail_document.enqueue(tx, mailing.Mailing(link_id=id))
    return Shared(
        id=id,
        kind=document.kind,
        number=document.own_number,
        dated=document.day,
        customer_id=customer.id if customer else None,
        customer=customer.name if customer else None,
        expires_on=expires_at.astimezone(ZoneInfo(tx.farm.timezone)).date(),
        mail=delivery,
        text=mailing.letter(tx, document),
    )


def _delivery(tx: Tx, document: Document, send: bool) -> Delivery:
    if not send:
        return "not_asked"
    if not tx.site.sends_mail:
        return "not_set_up"
    return "queued" if mailing.address_of(document.customer) else "no_address"
