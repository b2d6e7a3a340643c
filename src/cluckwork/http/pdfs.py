"""What the routes and the pages of documents share."""

from typing import Any
from uuid import UUID

from fastapi import Depends, Response

from cluckwork.documents.catalogue import Paper
from cluckwork.documents.pdf.printing import MEDIA_TYPE, Pdf


class PdfResponse(Response):
    media_type = MEDIA_TYPE


def pdf_response(pdf: Pdf) -> Response:
    return PdfResponse(pdf.content, headers=pdf.headers)


def record_in_path(paper: Paper) -> Any:
    """A dependency that gives the path's `id`, or None for a kind that is about no record."""
    return Depends(_id_in_path if paper.about else _no_id)


async def _id_in_path(id: UUID) -> UUID:
    return id


async def _no_id() -> None:
    return None
