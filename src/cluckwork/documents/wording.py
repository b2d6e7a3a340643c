"""A document as text: in its customer's language, with the farm's way of writing figures."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from babel import numbers

from cluckwork.core import formats
from cluckwork.core.context import Farm
from cluckwork.core.messages import Choice, msg
from cluckwork.core.money import Money
from cluckwork.core.translation import Translated, best_language
from cluckwork.documents.model import Document, Fact, Table
from cluckwork.identity.farms import FarmSettings

# Where paper is US Letter, according to CLDR. Everywhere else it is A4.
_LETTER = frozenset("BZ CA CL CO CR GT MX NI PA PH PR SV US VE".split())  # noqa: SIM905


class DocumentWording(Translated):
    def __init__(self, farm: Farm | FarmSettings, document: Document) -> None:
        asked = document.customer and document.customer.language
        super().__init__(best_language([asked or "", farm.locale]))
        self._locale = farm.locale
        # Months are words, so a customer with a language of their own gets them in it.
        usual = self.language == best_language([farm.locale])
        self._date_locale = farm.locale if usual else self.language

    def value(self, value: object) -> str:
        match value:
            case None:
                return ""
            case Money():
                return formats.money(value, self._locale)
            case date():
                return formats.day(value, self._date_locale)
            case int() | float() | Decimal():
                locale = formats.parsed(self._locale)
                return numbers.format_decimal(value, locale=locale, decimal_quantization=False)
        return super().value(value)

    def cell(self, value: object) -> str:
        """A value that stands alone, where one of our fixed words takes a capital."""
        text = self.value(value)
        return text[:1].upper() + text[1:] if isinstance(value, Choice) else text


@dataclass(slots=True)
class Pair:
    label: str
    value: str
    strong: bool


@dataclass(slots=True)
class Party:
    name: str
    lines: list[str]


@dataclass(slots=True, kw_only=True)
class Grid:
    heading: str
    headings: list[str]
    holds: list[str]
    rows: list[list[str]]
    empty: str
    totals: list[Pair]


@dataclass(slots=True, kw_only=True)
class Sheet:
    """Every word and figure of a document, ready to be laid out."""

    language: str
    paper: str
    title: str
    number: str
    stamp: str
    issuer: Party
    to_label: str
    recipient: Party | None
    facts: list[Pair]
    opening: str
    tables: list[Grid]
    remarks: list[str]
    how_to_pay: Party | None
    signatures: list[str]


def sheet_of(farm: FarmSettings, document: Document) -> Sheet:
    wording, customer = DocumentWording(farm, document), document.customer
    say = wording.value

    def party(name: str, address: str | None, tax_number: str | None = None) -> Party:
        lines = (address or "").splitlines()
        if tax_number:
            lines.append(say(msg("Tax number: {number}", number=tax_number)))
        return Party(name, [" ".join(line.split()) for line in lines if line.strip()])

    asks = document.asks_for_payment and farm.how_to_pay
    return Sheet(
        language=wording.language,
        paper="us-letter" if formats.parsed(farm.locale).territory in _LETTER else "a4",
        title=say(document.title),
        number=document.number or "",
        stamp=say(document.stamp),
        issuer=party(farm.name, farm.address, farm.tax_number),
        to_label=say(msg("Customer")),
        recipient=party(customer.name, customer.address, customer.tax_number) if customer else None,
        facts=[_pair(wording, each) for each in document.facts if each.value is not None],
        opening=say(document.opening),
        tables=[_grid(wording, each) for each in document.tables],
        remarks=[say(each) for each in document.remarks],
        how_to_pay=party(say(msg("How to pay")), farm.how_to_pay) if asks else None,
        signatures=[say(each) for each in document.signatures],
    )


def _pair(wording: DocumentWording, fact: Fact) -> Pair:
    return Pair(wording.cell(fact.label), wording.cell(fact.value), fact.strong)


def _grid(wording: DocumentWording, table: Table) -> Grid:
    used = [at for at in range(len(table.columns)) if any(r[at] is not None for r in table.rows)]
    return Grid(
        heading=wording.value(table.heading),
        headings=[wording.value(table.columns[at].heading) for at in used],
        holds=[table.columns[at].holds for at in used],
        rows=[[wording.cell(row[at]) for at in used] for row in table.rows],
        empty=wording.value(table.empty),
        totals=[_pair(wording, each) for each in table.totals if each.value is not None],
    )
