"""What a caller can say about a file."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from cluckwork.core.inputs import AnyCase, Day, Input, Name, Ref
from cluckwork.core.messages import Message, Remedy, msg
from cluckwork.transfer.reading.cells import MAX_COLUMNS


def _pair(text: str) -> str:
    if "=" not in text:
        raise ValueError("must be FIELD=COLUMN, such as customer=Client")
    return text


Mappings = Annotated[list[Annotated[Name, AfterValidator(_pair)]], Field(max_length=MAX_COLUMNS)]
Titles = Annotated[list[Name], Field(max_length=MAX_COLUMNS)]
DateOrder = Annotated[Literal["dmy", "mdy"], AnyCase]
DecimalMark = Annotated[Literal["point", "comma"], AnyCase]
Repeats = Annotated[Literal["same", "new"], AnyCase]

OPTION_HELP = {
    "map": "`FIELD=COLUMN` names a field's column, and `FIELD=` ignores it. May be repeated.",
    "ignore": "A column to leave out. May be repeated.",
    "date_order": "Day first or month first, where the dates do not show it.",
    "decimal": "The decimal mark, where the numbers do not show it.",
    "sheet": "Which sheet of a workbook.",
    "flock": "The flock of rows that name none.",
    "account": "The money account of rows that name none.",
    "as_of": "The day of balances that have no date. Default: the report's own, else today.",
    "repeats": "Whether rows that only look like records in the books are those, or new ones.",
}


class ImportOptions(Input):
    map: Mappings = Field(default_factory=list)
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    sheet: Name | None = None
    flock: Name | None = None
    ignore: Titles = Field(default_factory=list)
    account: Ref | None = None
    as_of: Day | None = None
    repeats: Repeats | None = None

    def mapped(self) -> list[tuple[str, str]]:
        pairs = (each.partition("=") for each in self.map)
        return [(name.strip(), title.strip()) for name, _, title in pairs]

    def of_reading(self) -> dict[str, object]:
        """The options that make one file's rows into other rows."""
        return self.model_dump(mode="json", exclude={"repeats"}, exclude_defaults=True)


def same_records(purpose: Message) -> Remedy:
    return Remedy(purpose, "repeats", "same", msg("They are the same records"))


def new_records(purpose: Message) -> Remedy:
    return Remedy(purpose, "repeats", "new", msg("They are new records"))
