"""The records that a name or a number stands for, so that the trail can be narrowed to them."""

from collections.abc import Iterator
from uuid import UUID

from sqlalchemy import Table

from cluckwork.core.text import containing
from cluckwork.core.transaction import Tx
from cluckwork.oversight.kinds import AUDITED_KINDS

MAX_OF_A_KIND = 500

_TABLES = [kind.table for kind in AUDITED_KINDS.values() if kind.table is not None]


async def records_for(tx: Tx, text: str) -> list[UUID]:
    """Those with this in their name, those that belong to them, and those with this number."""
    named = {}
    for table in _TABLES:
        if "name" in table.c:
            column = "name_key" if "name_key" in table.c else "lower(name)"
            named[table] = await _latest(tx, table, f"{column} LIKE :value", containing(text))
    found = [id for ids in named.values() for id in ids]
    spellings = [text, text.upper(), text.lower().replace(" ", "")]
    for table in _TABLES:
        values: dict[str, object] = dict.fromkeys(_number_columns(table), spellings)
        for key in table.foreign_keys:
            if key.column.name == "id" and named.get(key.column.table):
                values[key.parent.name] = named[key.column.table]
        for column, value in values.items():
            found += await _latest(tx, table, f"{column} = ANY(:value)", value)
    return sorted(set(found))


def _number_columns(table: Table) -> Iterator[str]:
    """Invoice numbers and references, where an index finds them."""
    for index in table.indexes:
        name = index.columns.keys()[1]
        if "reference" in name or "number" in name:
            yield name


async def _latest(tx: Tx, table: Table, condition: str, value: object) -> list[UUID]:
    sql = f"""
        SELECT id FROM {table.name} WHERE farm_id = :farm AND {condition}
        ORDER BY id DESC LIMIT {MAX_OF_A_KIND}
    """
    return [row["id"] for row in await tx.all(sql, value=value)]
