"""OFX 1 and 2, also called QFX and QBO."""

import html
from datetime import date
from xml.etree.ElementTree import Element

from cluckwork.transfer.reading.statements.statement import (
    Entry,
    Statement,
    amount_of,
    first_given,
)
from cluckwork.transfer.reading.text import encoding_of


def read(data: bytes) -> list[Statement]:
    """Takes the library's tree and not its models, which refuse a name that is a little long."""
    from ofxtools.Parser import TreeBuilder  # type: ignore[import-untyped,unused-ignore]

    text = data.decode(encoding_of(data))  # The header's own word for it is often wrong.
    if "</OFX>" not in text:
        raise ValueError("it is cut short")
    builder = TreeBuilder()
    builder.feed(text[text.index("<OFX>") :])
    root = builder.close()
    return [_statement(each) for each in root.iter() if each.tag in ("STMTRS", "CCSTMTRS")]


def _text(element: Element, path: str) -> str | None:
    return html.unescape(element.findtext(path) or "").strip() or None


def _statement(element: Element) -> Statement:
    closing = _text(element, "LEDGERBAL/BALAMT")
    return Statement(
        account=_text(element, ".//ACCTID"),
        currency=_text(element, "CURDEF"),
        closing=amount_of(closing) if closing else None,
        entries=[_entry(each) for each in element.iter("STMTTRN")],
    )


def _entry(element: Element) -> Entry:
    return Entry(
        day=date.fromisoformat((_text(element, ".//DTPOSTED") or "")[:8]),
        amount=amount_of(_text(element, ".//TRNAMT")),
        currency=_text(element, ".//CURRENCY/CURSYM"),
        bank_id=_text(element, ".//FITID"),
        reference=first_given(_text(element, ".//CHECKNUM"), _text(element, ".//REFNUM")),
        payer=_text(element, ".//NAME"),
        description=_text(element, ".//MEMO"),
    )
