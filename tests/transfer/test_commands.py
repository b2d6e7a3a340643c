import io
import json
import sys

import pytest

from tests.cli.conftest import cli
from tests.transfer.books import owed, table

__all__ = ["cli"]


@pytest.fixture
def debts(tmp_path):
    path = tmp_path / "debts.csv"
    path.write_text("Who,Date,Amount,Region\nAna,01/02/2024,5,North\n")
    return path


async def test_import_previews_then_imports_and_says_what_it_did(cli, farm, debts):
    command = ("import", "invoices", debts, "--farm", farm.code, "--map", "customer=Who")
    assert "pass --date-order dmy" in (await cli(*command, expect=1)).error
    preview = await cli(*command, "--date-order", "dmy", "--dry-run", "--json")
    assert (json.loads(preview.out)["created"], await owed(farm)) == (1, {})
    assert (await cli(*command, "--date-order", "dmy")).out.splitlines() == [
        "In the file: invoiced 5.00 USD, paid 0.00 USD, owed 5.00 USD.",
        "Read 1 row of invoices: 1 created, 0 updated, 0 unchanged, 0 left out.",
        "Invoiced: 5.00 USD",
        "New customers (1): Ana",
        "Columns: customer='Who', date='Date', amount='Amount'",
        "Not used: 'Region'",
    ]


async def test_import_lists_every_bad_row(cli, farm, debts):
    debts.write_text("Customer,Date,Amount\n" + "Ana,2024-01-31,lots\n" * 9)
    error = (await cli("import", "invoices", debts, "--farm", farm.code, expect=1)).error
    assert error.splitlines()[-2:] == [
        "Row 10, column Amount: 'lots' is not an amount in USD.",
        "Nothing was imported: 9 rows have a problem.",
    ]


async def test_a_terminal_gets_a_progress_bar(cli, farm, debts, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    ran = await cli("import", "customers", debts, "--farm", farm.code, "--map", "name=Who")
    assert "100%" in ran.error


async def test_export_names_its_file_or_takes_the_format_from_it(cli, farm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await cli("export", "units", "--farm", farm.code)
    (written,) = tmp_path.glob("*.csv")
    assert written.name == f"{farm.code}-units-{farm.day()}.csv"
    assert ("tray", "30") in table(written.read_bytes(), "name", "eggs")
    await cli("export", "--farm", farm.code, "-o", "books.xlsx")
    assert b"xl/workbook.xml" in (tmp_path / "books.xlsx").read_bytes()
    assert "tray,30" in (await cli("export", "units", "--farm", farm.code, "-o", "-")).out
    failed = await cli("export", "--farm", farm.code, "-o", "nowhere/books.zip", expect=1)
    assert "Cannot write nowhere/books.zip" in failed.error


async def test_a_terminal_without_accents_still_gets_the_summary(cli, farm, debts, monkeypatch):
    debts.write_bytes("Customer,Date,Amount\nMaría,2024-01-31,5\n".encode())
    with io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True) as terminal:
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", terminal)
            await cli("import", "invoices", debts, "--farm", farm.code)
        assert rb"Mar\xeda" in terminal.buffer.getvalue()


@pytest.mark.parametrize(
    ("data_set", "name", "holds"), [("all", "books.csv", ".zip"), ("payments", "p.xls", ".csv")]
)
async def test_export_refuses_a_name_of_another_format(cli, farm, tmp_path, data_set, name, holds):
    told = await cli("export", data_set, "--farm", farm.code, "-o", tmp_path / name, expect=1)
    assert f"is a {holds} file" in told.error
    assert not (tmp_path / name).exists()
