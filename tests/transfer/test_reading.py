import io
from datetime import date, datetime
from decimal import Decimal
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from xlsxwriter import Workbook

from cluckwork.core.errors import Invalid, TooLarge
from cluckwork.transfer.reading import body, table, workbook
from tests.transfer import files
from tests.transfer.files import read, values

CLEAN = "number,customer,date,amount\n007,José,2024-01-31,1234.50\n008,Zoë’s,2024-02-01,5.00\n"
EXPECTED = [
    ("007", "José", date(2024, 1, 31), Decimal("1234.50")),
    ("008", "Zoë’s", date(2024, 2, 1), Decimal("5.00")),
]
HEADER, BODY = CLEAN.split("\n", 1)
VARIANTS = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces": CLEAN.replace(",", " , "),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title rows": "Sales, by customer\nCustomer:,all\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n,,,\n  \n"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "pasted from a chat": f"```csv\n{CLEAN}```\n",
    "totals": CLEAN + "Total,,,1239.50\n",
    "subtotals": CLEAN.replace("\n008", "\n,Total for José,,1234.50\n008") + "Subtotal,,,5\n",
    "footer": CLEAN + 'TOTAL,,,1239.50\n\n"Monday, Feb 05, 2024 10:00:00 AM GMT-8 - Cash Basis"\n',
    "total with no sums": CLEAN + ",Total,,\n",
    "formulas filled down": CLEAN + ",,,0\n,,,$0.00\n,,, $-   \n",
    "header on every page": CLEAN.replace("\n008", f"\n{HEADER}\n008"),
    "template headers": "*Invoice #,*ContactName, DATE ,Amount (USD)\n" + BODY,
}


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_an_ordinary_variant_reads_as_the_clean_file(text):
    assert values(read(text)) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["José", "Peña", "£5 Shop", "Café “Œuf” – €", "Åsa"])
@pytest.mark.parametrize("plain_rows", [0, 30_000])
def test_accents_survive_each_encoding(encoding, name, plain_rows):
    text = "Name\n" + "Bob Smith\n" * plain_rows + name + "\n"
    assert read(text.encode(encoding)).rows[-1].customer == name


def test_a_customer_called_total_is_not_a_totals_row():
    assert values(read("name,date\nTotal,2024-01-31\n"))[0][1] == "Total"


def test_map_overrides_and_unused_columns_are_named():
    text = "Name,Kunde,Colour,Amount,\nx,Ann,red,oops,stray\n"
    found = read(text, mapped={"customer": "kunde", "amount": ""})
    assert values(found) == [(None, "Ann", None, None)]
    assert found.unused_columns == ["Name", "Colour", "Amount", "column 5"]


@pytest.mark.parametrize(
    ("data", "mapped", "message"),
    [
        ("", {}, "empty"),
        ("Who,Amount\nAnn,5\n", {}, "'Who', 'Amount'.*map `customer=COLUMN`"),
        (CLEAN, {"buyer": "customer"}, "The fields are: number, customer"),
        (CLEAN, {"amount": "Sum"}, "no column 'Sum'"),
        ("name,amount,Amount\nAnn,1,2\n", {}, "Two columns"),
        ('name\nAnn\n"Bob\nCy\n', {}, "Row 3 is not valid CSV"),
        ("name,date\nAnn,\nBob,01/02/2024\n", {}, "Row 3, column date: '01/02/2024' could be"),
        (b"%PDF-1.4\n\0\0\0", {}, "neither text nor a workbook"),
        (b"name\nJ\x81s\n", {}, "not in UTF-8"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", {}, "damaged"),
    ],
)
def test_a_refused_file_says_why(data, mapped, message):
    with pytest.raises(Invalid, match=message):
        read(data, mapped=mapped)


def test_every_bad_cell_is_reported_with_the_row_that_a_spreadsheet_shows():
    text = 'Title\n\nName,Date,Amount\n"Two\nlines",soon,x\nBob,,1\nCy,,1,234.50\n'
    with pytest.raises(Invalid) as refusal:
        values(read(text))
    found = [(problem["row"], problem["column"]) for problem in refusal.value.details["problems"]]
    assert found == [(4, "Date"), (4, "Amount"), (6, None)]


def test_a_workbook_reads_as_the_clean_file():
    rows = [
        ["Sales"],
        [],
        HEADER.split(","),
        ["007", "José", datetime(2024, 1, 31, 9, 30), 1234.2 + 0.1 + 0.2],  # noqa: DTZ001
        ["008", " Zoë’s ", date(2024, 2, 1), 5],
    ]
    found = read(files.workbook(corner=(2, 1), Notes=[["Read me"]], Sheet1=rows, Empty=[]))
    assert values(found) == EXPECTED
    assert [row.line for row in found.rows] == [6, 7]


def test_a_number_cell_is_never_ambiguous():
    assert values(read(files.workbook(A=[["name", "amount"], ["Ann", 1.005]])))[0][3] == Decimal(
        "1.005"
    )


def test_a_formula_s_error_is_not_an_empty_cell():
    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "amount"])
        sheet.write_formula(1, 0, "=NA()", value="#N/A")
        sheet.write_formula(1, 1, "=1/0", value="#DIV/0!")
    with pytest.raises(Invalid, match=r"#N/A.*#DIV/0!"):
        values(read(out.getvalue()))


def test_one_of_several_sheets_is_never_guessed():
    sheets = {"Jan": [["name"], ["Ann"]], "Feb": [["name"], ["Bob"]]}
    with pytest.raises(Invalid, match=r"'Jan', 'Feb'.*sheet `NAME`"):
        read(files.workbook(**sheets))
    assert read(files.workbook(**sheets), sheet="feb").rows[0].customer == "Bob"
    assert read(files.workbook(**sheets, Sales=[["name"], ["Cy"]])).rows[0].customer == "Cy"


def test_a_file_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(table, "MAX_FILE_BYTES", len(CLEAN.encode()))
    assert values(read(CLEAN)) == EXPECTED
    with pytest.raises(TooLarge):
        read(CLEAN + "\n")


def test_a_file_past_the_row_limit_is_refused(monkeypatch):
    monkeypatch.setattr(body, "MAX_ROWS", 2)
    assert values(read(CLEAN)) == EXPECTED
    with pytest.raises(TooLarge, match="over 2 rows"):
        read(CLEAN + BODY)


def test_a_workbook_that_unzips_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNZIPPED_BYTES", 1_000_000)
    data = io.BytesIO(files.workbook(A=[["name"], ["Ann"]]))
    with ZipFile(data, "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 1_000_000)
    with pytest.raises(TooLarge, match="unzips"):
        read(data.getvalue())


def test_a_stray_cell_in_the_far_corner_is_refused_and_the_process_lives():
    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", "Ann"])
        sheet.write("CQ1048576", "x")
    with pytest.raises(TooLarge, match="stray cells"):
        read(out.getvalue())
