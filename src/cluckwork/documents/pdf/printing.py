"""From a sheet to a PDF. The text reaches Typst as JSON, so none of it is ever read as markup."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from cluckwork.core import clock
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import msg
from cluckwork.documents.model import Document
from cluckwork.documents.pdf.process import TYPESETTER, Rejected
from cluckwork.documents.wording import Sheet

MEDIA_TYPE = "application/pdf"

_NO_GLYPH = re.compile(r'the text `?"(.+?)"`? could not be displayed', re.DOTALL)
_ESCAPE = re.compile(r"\\u\{([0-9a-f]+)\}")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Longer than any word or bank account, and than a narrow column.
_UNBROKEN = re.compile("[0-9A-Za-z\u00c0-\u052f]{35,}")
_printed = set(map(chr, range(32, 127)))  # Characters that the fonts have been seen to have.


@dataclass(frozen=True, slots=True)
class Pdf:
    filename: str
    content: bytes

    @property
    def headers(self) -> dict[str, str]:
        return {
            "Content-Disposition": f'inline; filename="{self.filename}"',
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
        }


async def to_pdf(document: Document, sheet: Sheet, logo: bytes | None) -> Pdf:
    name = f"{document.kind.replace('_', '-')}-{document.own_number or document.day}.pdf"
    return Pdf(name, await _typeset(sheet, logo, document.day))


async def require_printable(sheet: Sheet) -> None:
    """Refuse now what would otherwise fail in the customer's hands."""
    if not _printed.issuperset(to_json(sheet).decode()):
        await _typeset(sheet, None, clock.now().date())


async def _typeset(sheet: Sheet, logo: bytes | None, day: date) -> bytes:
    """The file is dated as its document is, so the same document is always the same file."""
    data = to_json(_laid_out(to_jsonable_python(sheet)) | {"logo": bool(logo)}).decode()
    try:
        # PDF/A suits records that are kept for years, and forbids a character with no glyph.
        content = await TYPESETTER.run(
            "document.typ",
            logo or b"",
            len(data),
            sys_inputs={"sheet": data},
            pdf_standards="a-2b",
            timestamp=datetime.combine(day, time(12), UTC),
        )
    except Rejected as error:
        if missing := _NO_GLYPH.search(str(error)):
            raise _unprintable(missing[1]) from None
        raise
    _printed.update(data)
    return content


def _laid_out(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _laid_out(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_laid_out(each) for each in value]
    if not isinstance(value, str):
        return value
    text = _UNBROKEN.sub(lambda run: "\u200b".join(re.findall(".{1,8}", run[0])), value)
    # Isolated, an Arabic or Hebrew name keeps its own direction, digits and brackets included.
    return f"\u2068{text}\u2069" if _RIGHT_TO_LEFT.search(text) else text


def _unprintable(quoted: str) -> Invalid:
    text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), quoted)
    character = next((each for each in text if each not in _printed), text[0])
    return Invalid(
        "unprintable_text",
        msg(
            "No font has the character {character}, so this document would have a gap in it. "
            "Respell the name or address that holds it, or else change the farm's locale.",
            character=f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip(),
        ),
    )
