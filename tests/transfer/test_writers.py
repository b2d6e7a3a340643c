import csv
import io
from datetime import date
from decimal import Decimal
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from cluckwork.transfer import writers
from cluckwork.transfer.formulas import disarm, restore
from tests.transfer.files import read, values

FORMULAS = ["=1+1", "+254 712", "-2+3", "@SUM(A1)", "'=1", "a;=1+1", "a\n=1", "{=1}", "＝1"]
HEADER = ["number", "customer", "date", "amount"]


def written(extension, **tables):
    out = io.BytesIO()
    with writers.writer_for(extension, out) as writer:
        for name, rows in tables.items():
            writer.start_table(name, HEADER)
            writer.write(rows)
        writer.finish()
    return out.getvalue()


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_what_is_written_reads_back_the_same(extension):
    names = [*FORMULAS, "Zoë, “Ltd”", 'say "hi"', "'t Hooft", "<r>x</r>", "_x0041_", "0012"]
    rows = [("007", name, date(2024, 1, 31), Decimal("1234.56")) for name in names]
    rows.append((None, "Big", date(1850, 1, 1), Decimal("92233720368547758.07")))
    assert values(read(written(extension, sales=rows))) == rows


@pytest.mark.parametrize("separator", ",;\t")
def test_no_csv_cell_starts_a_formula_whichever_separator_opens_it(separator):
    data = written("csv", sales=[("1", text, None, None) for text in [*FORMULAS, "\t=1", " =1"]])
    rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@＝"))]


def test_a_negative_amount_stays_a_number():
    assert written("csv", sales=[(None, "Ann", None, Decimal("-5.00"))]).endswith(
        b",Ann,,-5.00\r\n"
    )


def test_a_workbook_holds_no_formula():
    data = written("xlsx", sales=[("1", text, None, None) for text in FORMULAS])
    sheet = ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert b"=1+1" in sheet
    assert b"<f" not in sheet


@given(st.text("'=-+@; \t\r\n\"a"))
def test_disarming_is_reversed_exactly(text):
    assert restore(disarm(text)) == text


def test_a_zip_has_a_file_for_each_table():
    archive = ZipFile(io.BytesIO(written("zip", a=[("1", "Ann", None, None)], b=[])))
    assert archive.namelist() == ["a.csv", "b.csv"]
    assert values(read(archive.read("a.csv"))) == [("1", "Ann", None, None)]


def test_rows_past_the_end_of_a_sheet_go_on_in_another(monkeypatch):
    monkeypatch.setattr(writers, "SHEET_ROWS", 3)
    data = written("xlsx", sales=[(None, name, None, None) for name in "abc"])
    assert CalamineWorkbook.from_filelike(io.BytesIO(data)).sheet_names == ["sales", "sales 2"]
    assert values(read(data, sheet="sales 2")) == [(None, "c", None, None)]
