"""How a kind of record describes its exports."""

from dataclasses import dataclass

from cluckwork.core.messages import Message

CURRENCY = "CAST(:currency AS text) AS currency"


@dataclass(frozen=True, kw_only=True)
class DataSet:
    """`table` is read as `r`. A column named `x_minor` comes out as the decimal amount `x`."""

    name: str
    about: Message
    table: str
    columns: str
    order: str = "r.id"
    dated_by: str | None = None
    joins: str = ""


def join(table: str, alias: str, id: str) -> str:
    return f" LEFT JOIN {table} {alias} ON {alias}.farm_id = :farm AND {alias}.id = {id}"
