"""A service stops at the first name that it cannot find. A model should hear of all at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, get_args
from uuid import UUID

from pydantic import BaseModel

from cluckwork.core.discovery import SERVICE_PACKAGES, declared
from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.messages import sentences
from cluckwork.core.named import NamedRecords
from cluckwork.core.names import Unresolved
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx

MAX_NAMES_CHECKED = 200
MAX_NAMES_LISTED = 20

# An argument is called after the kind of record that it names, except for these.
_KIND_OF = {"keep": "customer", "merge": "customer", "category": "expense_category"}


@dataclass(frozen=True, slots=True)
class _Named:
    field: str
    name: str
    records: NamedRecords[Any]
    may_be_new: bool


@reads
async def all_unresolved(tx: Tx, args: BaseModel, first: Unresolved) -> Refusal:
    """The first refusal, with every other name among the arguments that would be refused next."""
    found, fields, seen = [first], {}, set()
    for each in islice(_names_in(args), MAX_NAMES_CHECKED):
        kind = each.records.kind
        if (kind.name, each.name) in seen or not tx.may(kind.readers):
            continue
        seen.add((kind.name, each.name))
        try:
            await each.records.find(tx, each.name)
        except Unresolved as refusal:
            is_first = refusal.message in first.message  # A batch adds which item it was.
            fields[(first if is_first else refusal).message] = each.field
            is_new = each.may_be_new and not refusal.details["candidates"]
            if not (is_first or is_new):
                found.append(refusal)
        except Refusal:
            continue  # Not about the name. The service says it once the names are right.
        if len(found) == MAX_NAMES_LISTED:
            break
    if len(found) == 1:
        return first
    listed = [
        {"field": fields.get(each.message), "name": each.name, "code": each.code, **each.details}
        for each in found
    ]
    text = sentences(each.text for each in found)
    return Invalid(first.code, text, **first.details, unresolved=listed)


def _names_in(value: Any, path: str = "") -> Iterator[_Named]:
    if isinstance(value, list):
        for at, item in enumerate(value):
            yield from _names_in(item, f"{path}{at}.")
    elif isinstance(value, BaseModel):
        for field, given in value:
            records = _records().get(_KIND_OF.get(field, field))
            if (
                records
                and isinstance(given, str)
                and _takes_id(type(value).model_fields[field].annotation)
            ):
                # Goods other than eggs have units of their own, which are no records.
                own_unit = field == "unit" and not getattr(value, "grade", None)
                yield _Named(path + field, given, records, may_be_new=own_unit)
            else:
                yield from _names_in(given, f"{path}{field}.")


def _takes_id(annotation: Any) -> bool:
    return annotation is UUID or any(map(_takes_id, get_args(annotation)))


@cache
def _records() -> dict[str, NamedRecords[Any]]:
    found = declared(NamedRecords, *SERVICE_PACKAGES)  # type: ignore[type-abstract]
    return {records.kind.name: records for records in found}
