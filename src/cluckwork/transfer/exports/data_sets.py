"""The exports that the kinds of record declare, and the whole farm, which is all of them."""

from collections.abc import AsyncIterator, Sequence
from decimal import Decimal
from functools import partial

from cluckwork.core.data_sets import DataSet
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.oversight import trail
from cluckwork.oversight.kinds import AUDITED_KINDS
from cluckwork.production.grades import grades
from cluckwork.transfer.exports.definition import SEVERAL_TABLES, Export, ExportOptions, Output
from cluckwork.transfer.imports import KINDS
from cluckwork.transfer.imports.kinds.entries.columns import grade_field
from cluckwork.transfer.writers import Value

_EGGS_OF_GRADE = """
    (SELECT sum(quantity * eggs_per_unit) FROM entry_grades
     WHERE farm_id = :farm AND entry_id = r.id AND grade_id = :{0}) AS {0},
"""


async def _write(data_set: DataSet, tx: Tx, options: ExportOptions, out: Output) -> None:
    graded = {f"grade_{n}": grade for n, grade in enumerate(await grades.load_all(tx))}
    sql = _query(data_set, options, "".join(map(_EGGS_OF_GRADE.format, graded)))
    params = {
        "currency": tx.farm.currency.code,
        "timezone": tx.farm.timezone,
        "date_from": options.date_from,
        "date_to": options.date_to,
        "hidden": trail.hidden_kinds(tx.caller),
        "as_of": options.date_to or tx.today,
        **{key: grade.id for key, grade in graded.items()},
    }
    # The outer join gives a row even when the data set has none, and a row knows its columns.
    empty = await tx.one(f"SELECT d.* FROM (SELECT) one LEFT JOIN ({sql}) d ON false", **params)
    columns = list(empty.keys())
    amounts = [at for at, column in enumerate(columns) if column.endswith("_minor")]
    titles = {key: grade_field(grade.name) for key, grade in graded.items()}

    async def rows() -> AsyncIterator[Sequence[Value]]:
        async for row in tx.stream(sql, **params):
            cells = list(row)
            for at in amounts:
                if cells[at] is not None:
                    cells[at] = amount_of(tx, cells[at])
            yield cells

    header = [titles.get(each, each.removesuffix("_minor")) for each in columns]
    await out.table(data_set.name, header, rows())


def amount_of(tx: Tx, minor: int | Decimal) -> Decimal:
    """At the currency's precision, or finer for a price that is."""
    exact = Decimal(int(minor)) if minor == int(minor) else Decimal(minor).normalize()
    return exact.scaleb(-tx.farm.currency.digits)


def _query(data_set: DataSet, options: ExportOptions, grade_columns: str) -> str:
    conditions = ["r.farm_id = :farm"]
    if data_set.dated_by and options.date_from:
        conditions.append(f"{data_set.dated_by} >= :date_from")
    if data_set.dated_by and options.date_to:
        conditions.append(f"{data_set.dated_by} <= :date_to")
    return f"""
        SELECT {data_set.columns.format(grades=grade_columns)}
        FROM {data_set.table} r {data_set.joins}
        WHERE {" AND ".join(conditions)} ORDER BY {data_set.order}
    """


def _takes_dates(data_set: DataSet) -> bool:
    sql = data_set.table + data_set.columns + data_set.joins
    return bool(data_set.dated_by) or ":as_of" in sql


async def _write_all(tx: Tx, options: ExportOptions, out: Output) -> None:
    for each in DATA_SETS.values():
        if tx.has_scope(_SCOPE_OF[each.name]):
            await _write(each, tx, options, out)


_DECLARED = {each.name: each for kind in AUDITED_KINDS.values() for each in kind.exports}
_SCOPE_OF = {each.name: kind.read_scope for kind in AUDITED_KINDS.values() for each in kind.exports}
# A workbook starts with those that can be imported again, in the order in which they must be.
DATA_SETS = {name: _DECLARED[name] for name in (*KINDS, *_DECLARED) if name in _DECLARED}
AS_EXPORTS = {
    name: Export(
        name=name,
        about=each.about,
        write=partial(_write, each),
        scope=_SCOPE_OF[name],
        dated=_takes_dates(each),
    )
    for name, each in DATA_SETS.items()
}
WHOLE_FARM = Export(
    name="all",
    about=msg("Every data set, from one snapshot."),
    write=_write_all,
    extensions=SEVERAL_TABLES,
)
