"""The farm's logo. What is stored is our own small PNG of it, never the uploaded file."""

import re
from contextlib import suppress
from dataclasses import dataclass

from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import msg
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.documents.pdf.process import TYPESETTER, WORK_PER_PROCESS, Rejected

PIXELS_PER_INCH = 300

# Typst would also take SVG and PDF, which can hold text and refer to other files.
_PNG_JPEG_OR_WEBP = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_STORE = """
    INSERT INTO logos (farm_id, png) VALUES (:farm, :png)
    ON CONFLICT (farm_id) DO UPDATE SET png = excluded.png
"""


@dataclass(slots=True)
class Logo:
    has_logo: bool


async def load(tx: Tx) -> bytes | None:
    png: bytes | None = await tx.value("SELECT png FROM logos WHERE farm_id = :farm")
    return png


read = reads(load)


async def replace(ctx: Context, picture: bytes) -> Logo:
    ctx.caller.require(ADMIN_ONLY, msg("change the logo"))
    return await _store(ctx, (await _redrawn(picture)).hex())


@writes("logo.replace")
async def _store(tx: Tx, png_in_hex: str) -> Logo:
    """Arguments are hashed as JSON, which has no bytes."""
    await tx.execute(_STORE, png=bytes.fromhex(png_in_hex))
    tx.audit("farm", tx.farm.id, "logo_changed")
    return Logo(has_logo=True)


@writes("logo.remove")
async def remove(tx: Tx) -> Logo:
    tx.require(ADMIN_ONLY, msg("change the logo"))
    if await tx.value("DELETE FROM logos WHERE farm_id = :farm RETURNING true"):
        tx.audit("farm", tx.farm.id, "logo_removed")
    return Logo(has_logo=False)


async def _redrawn(picture: bytes) -> bytes:
    """This proves that it prints, and drops what a camera recorded, such as where it stood."""
    if _PNG_JPEG_OR_WEBP.match(picture):
        with suppress(Rejected):
            # A small file can unpack to a large picture, so the process is not used again.
            return await TYPESETTER.run(
                "logo.typ", picture, WORK_PER_PROCESS, format="png", ppi=PIXELS_PER_INCH
            )
    raise Invalid("not_a_picture", msg("The logo must be a whole PNG, JPEG or WebP picture."))
