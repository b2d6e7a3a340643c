"""A link's secret address: giving it out, and opening it. Only a hash of it is ever stored."""

import base64
import hmac
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.context import Context
from cluckwork.core.errors import NotFound, Unavailable
from cluckwork.core.messages import msg
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.db.database import Database
from cluckwork.documents.pdf.printing import Pdf
from cluckwork.documents.reading import Proof
from cluckwork.documents.sharing import links
from cluckwork.identity import farms
from cluckwork.identity.authentication import secret_hash

PATH = "/d"
VISIT = timedelta(hours=1)  # Openings closer together than this are one event in the audit trail.

_HOLDER = replace(farms.OPERATOR, name="Shared link", via="web")
_KEEP = """
    INSERT INTO link_secrets (farm_id, link_id, secret_hash)
    SELECT :farm, l.id, given.secret_hash
    FROM unnest(CAST(:ids AS uuid[]), CAST(:hashes AS bytea[])) AS given (id, secret_hash)
    JOIN document_links l ON l.farm_id = :farm AND l.id = given.id
    ON CONFLICT DO NOTHING
"""
_FIND = f"""
    SELECT {farms.FARM_COLUMNS}, s.link_id FROM link_secrets s JOIN farms f ON f.id = s.farm_id
    WHERE s.secret_hash = :secret_hash AND NOT f.suspended
"""
_COUNT_OPENING = """
    UPDATE document_links SET opens = opens + 1, last_opened_at = :now
    WHERE farm_id = :farm AND id = :id AND (last_opened_at IS NULL OR last_opened_at <= :since)
    RETURNING true
"""


async def give_out(ctx: Context, link_ids: Sequence[UUID]) -> list[str]:
    """Made after the write, because a write's result is stored to answer its retries.

    Each is derived from the caller's own secret, which the database does not have, so a retry with
    the same token gets the same address. Any other retry gets a second address for the same link.
    """
    key = ctx.bearer.encode() if ctx.bearer else secrets.token_bytes(32)
    digests = [hmac.digest(key, b"shared document " + id.bytes, "sha256") for id in link_ids]
    made = [base64.urlsafe_b64encode(digest[:24]).decode() for digest in digests]
    await _keep(ctx.attempting(), link_ids, [secret_hash(each) for each in made])
    return [f"{ctx.db.site.public_url}{PATH}/{each}.pdf" for each in made]


@writes("shared_document.address")
async def _keep(tx: Tx, link_ids: Sequence[UUID], hashes: list[bytes]) -> None:
    await tx.execute(_KEEP, ids=link_ids, hashes=hashes)


async def open_link(db: Database, secret: str) -> Pdf:
    """Every link that does not work gets the same answer, whatever the cause."""
    if row := await db.look_up(_FIND, secret_hash=secret_hash(secret)):
        ctx = Context(db, farms.farm_of(row), _HOLDER)
        if proof := await _proof(ctx, row["link_id"]):
            pdf = await proof.pdf()
            with suppress(Unavailable):  # A full disk leaves the books readable, and links too.
                await _count_opening(ctx, row["link_id"])
            return pdf
    raise NotFound(
        msg("document"), msg("The link may have expired. Ask whoever sent it for a new one.")
    )


@reads
async def _proof(tx: Tx, link_id: UUID) -> Proof | None:
    link = await links.load(tx, link_id)
    return await links.proof_of(tx, link) if link.works else None


@writes("shared_document.open")
async def _count_opening(tx: Tx, link_id: UUID) -> None:
    now = clock.now()
    if await tx.value(_COUNT_OPENING, id=link_id, now=now, since=now - VISIT):
        tx.audit(links.KIND.name, link_id, "opened")
