"""One document, as a sheet for its page or as a PDF."""

from dataclasses import dataclass

from cluckwork.core.context import Context
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.documents import logo
from cluckwork.documents.catalogue import PAPERS
from cluckwork.documents.model import Document, Kind, Subject
from cluckwork.documents.pdf import printing
from cluckwork.documents.wording import Sheet, sheet_of
from cluckwork.identity import farms


@dataclass(frozen=True, slots=True)
class Proof:
    """All that printing needs, so that no connection is held while it runs."""

    document: Document
    sheet: Sheet
    logo: bytes | None

    async def pdf(self) -> printing.Pdf:
        return await printing.to_pdf(self.document, self.sheet, self.logo)


async def load(tx: Tx, kind: Kind, subject: Subject) -> Proof:
    document = await PAPERS[kind].read(tx, subject)
    return Proof(document, sheet_of(await farms.load(tx), document), await logo.load(tx))


read = reads(load)


async def pdf(ctx: Context, kind: Kind, subject: Subject) -> printing.Pdf:
    return await (await read(ctx, kind, subject)).pdf()
