"""Mailing a document, as a job. It goes to the customer's stored address and nowhere else."""

import re
from uuid import UUID

from pydantic import BaseModel

from cluckwork.commerce.customers import Customer
from cluckwork.core import mail
from cluckwork.core.errors import Invalid
from cluckwork.core.jobs import GiveUp, job
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.documents import document_links
from cluckwork.documents.model import Document
from cluckwork.documents.sharing import links
from cluckwork.documents.wording import DocumentWording

_ONE_ADDRESS = re.compile(r"[^\s@,;<>]+@[^\s@,;<>]+\.[^\s@,;<>]+")


class Mailing(BaseModel):
    link_id: UUID


class _Unsendable(GiveUp):
    def __init__(self, problem: links.MailProblem) -> None:
        self.problem = problem


def address_of(customer: Customer | None) -> str | None:
    """The field is free text, so it may hold something else."""
    email = customer.email if customer else None
    return email if email and _ONE_ADDRESS.fullmatch(email) else None


def letter(tx: Tx, document: Document) -> str:
    """It holds no typed text but names, since a model is given it to pass on."""
    wording, customer = DocumentWording(tx.farm, document), document.customer
    greeting = msg("Hello {name},", name=customer.name) if customer else msg("Hello,")
    closing = msg("Thank you, {farm}", farm=tx.farm.name)
    return "\n\n".join(map(wording.say, (greeting, document.covering, closing)))


async def _failed(tx: Tx, data: Mailing, error: Exception) -> None:
    problem: links.MailProblem = "unreachable"
    if isinstance(error, _Unsendable):
        problem = error.problem
    elif isinstance(error, mail.Undeliverable):
        problem = "refused"
    await _finish(tx, data.link_id, "mail_failed", mail="failed", mail_problem=problem)


@job("documents.mail", on_failure=_failed)
async def mail_document(tx: Tx, data: Mailing) -> None:
    waiting = "SELECT mail = 'queued' FROM document_links WHERE farm_id = :farm AND id = :id"
    if not await tx.value(waiting, id=data.link_id):
        return
    link = await links.load(tx, data.link_id)
    if link.status == "revoked":  # By a restore, after which nobody knows whether it went.
        await _finish(tx, link.id, "mail_cancelled", mail="cancelled")
        return
    proof = await links.proof_of(tx, link)
    if proof is None or proof.document.stamp:
        raise _Unsendable("changed")
    if not (address := address_of(proof.document.customer)):
        raise _Unsendable("no_address")
    try:
        pdf = await proof.pdf()
    except Invalid:
        raise _Unsendable("unprintable") from None
    subject = msg(
        "{document} from {farm}",
        document=f"{proof.sheet.title} {proof.sheet.number}".strip(),
        farm=tx.farm.name,
    )
    await mail.send(
        tx.site,
        to=address,
        subject=DocumentWording(tx.farm, proof.document).say(subject),
        text=letter(tx, proof.document),
        sender_name=tx.farm.name,
        attachments=[mail.Attachment(pdf.filename, pdf.content)],
    )
    await _finish(tx, link.id, "mailed", {"email": address}, mail="sent")


async def _finish(
    tx: Tx, link_id: UUID, action: str, noted: dict[str, str] | None = None, **changes: str
) -> None:
    await tx.update(document_links, link_id, changes)
    tx.audit(links.KIND.name, link_id, action, {"mail": "queued"}, changes | (noted or {}))
