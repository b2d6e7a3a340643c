"""Make and read small spreadsheet files."""

import io
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from zoneinfo import ZoneInfo

from xlsxwriter import Workbook

from cluckwork.transfer.reading.columns import Holds, Row, column
from cluckwork.transfer.reading.table import Layout, read_table
from cluckwork.transfer.reading.values import Conventions


@dataclass(slots=True)
class Sale(Row):
    number: str | None = column(Holds.CODE, "invoice no")
    customer: str | None = column(Holds.TEXT, "contact name, name", required=True)
    day: date | None = column(Holds.DATE, "date")
    amount: Decimal | None = column(Holds.MONEY)


def read(data, *, mapped=None, sheet=None, ignored=()):
    data = data.encode() if isinstance(data, str) else data
    layout = Layout(
        usual_sheet="sales", sheet=sheet, mapped=[*(mapped or {}).items()], ignored=ignored
    )
    return read_table(
        data, Sale, layout, Conventions(currency="USD", precision=2, zone=ZoneInfo("UTC"))
    )


def values(table):
    table.problems.refuse_if_any()
    return [(row.number, row.customer, row.day, row.amount) for row in table.rows]


@dataclass
class Formula:
    text: str
    result: object


def workbook(*, corner=(0, 0), **sheets):
    out = io.BytesIO()
    with Workbook(out, {"in_memory": True, "default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                for at, cell in enumerate(row, corner[1]):
                    if isinstance(cell, Formula):
                        sheet.write_formula(corner[0] + number, at, cell.text, value=cell.result)
                    else:
                        sheet.write(corner[0] + number, at, cell)
    return out.getvalue()
