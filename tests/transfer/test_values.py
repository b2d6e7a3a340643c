from datetime import date
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cluckwork.transfer.reading.cells import UnclearColumn, Unreadable
from cluckwork.transfer.reading.columns import Holds
from cluckwork.transfer.reading.values import Conventions, read_values


def read(holds, *cells, currency="USD", precision=2, **options):
    conventions = Conventions(
        currency=currency, precision=precision, zone=ZoneInfo("Africa/Nairobi"), **options
    )
    found = read_values(cells, holds, conventions)
    return [found.get(cell) for cell in cells]


@pytest.mark.parametrize(
    "cell",
    [
        *("1234.5", "1,234.50", "1.234,50", "1234,5", "1 234,50", "1\u202f234,50", "1'234.50"),
        *("$1,234.50", "US$ 1234.50", "1.234,50 $", "USD 1234.50", "1234.50 usd", "+1234.5"),
        *("1.2345E+03", "１２３４.５"),
    ],
)
def test_spellings_of_an_amount(cell):
    assert read(Holds.MONEY, cell) == [Decimal("1234.5")]


@pytest.mark.parametrize("cell", ["$-", "$   -", "- $"])
def test_an_accounting_dash_is_zero(cell):
    assert read(Holds.MONEY, cell) == [0]


@pytest.mark.parametrize(
    "cell", ["-12.50", "(12.50)", "($12.50)", "-$12.50", "$-12.5", "12.50-", "12.5 $-", "12.5- USD"]
)
def test_a_negative_amount_stays_negative(cell):
    assert read(Holds.MONEY, cell) == [Decimal("-12.5")]


@pytest.mark.parametrize(
    "cell",
    [
        *("NaN", "inf", "n/a", "about 12", "12 EUR", "12k", "50¢", "12%", "5²", "1½", "1,2,3"),
        *("12-15", "1.2.3", "12 5", "#REF!", "12.50 CR", "-", "9" * 100, "1e999", "\u201312"),
    ],
)
def test_what_is_not_an_amount_is_not_read_as_one(cell):
    assert isinstance(read(Holds.MONEY, cell)[0], Unreadable)


def test_a_currency_s_own_letters_are_a_sign():
    assert read(Holds.MONEY, "Ksh.500", "KSh 1,200.50", "KES 3", currency="KES") == [
        500,
        Decimal("1200.50"),
        3,
    ]
    assert read(Holds.MONEY, "12,34,567", "₹5", currency="INR") == [1234567, 5]


@pytest.mark.parametrize("cells", [("$5.00", "€5.00"), ("¥5000",), ("€100.00",), ("A$5",)])
def test_another_currency_s_sign_is_refused(cells):
    with pytest.raises(UnclearColumn, match="same currency"):
        read(Holds.MONEY, *cells)


@pytest.mark.parametrize(
    ("currency", "cell"), [("EUR", "5 €"), ("AUD", "$5"), ("AUD", "AU$5"), ("CNY", "¥5")]
)
def test_a_farm_s_own_sign_is_read(currency, cell):
    assert read(Holds.MONEY, cell, currency=currency) == [5]


def test_one_clear_number_settles_its_column():
    assert read(Holds.MONEY, "1,500", "2.25") == [1500, Decimal("2.25")]
    assert read(Holds.MONEY, "1.500", "2,25") == [1500, Decimal("2.25")]
    assert read(Holds.MONEY, "1.005", "0.125") == [Decimal("1.005"), Decimal("0.125")]


def test_a_number_in_the_other_style_than_its_column_is_a_bad_cell():
    assert "decimal point" in str(read(Holds.MONEY, "1.25", "2.50", "3,75")[2].cause)


@pytest.mark.parametrize("cell", ["1,500", "1.005"])
@pytest.mark.parametrize("holds", [Holds.MONEY, Holds.NUMBER])
def test_an_ambiguous_number_column_names_its_option(holds, cell):
    with pytest.raises(UnclearColumn, match="could be") as unclear:
        read(holds, "20", cell)
    assert [(r.field, r.value) for r in unclear.value.remedies] == [
        ("decimal", "point"),
        ("decimal", "comma"),
    ]


def test_the_decimal_option_settles_a_column():
    assert read(Holds.MONEY, "1,500", decimal="point") == [1500]
    assert read(Holds.MONEY, "1,500", decimal="comma") == [Decimal("1.5")]


def test_three_decimals_are_the_plain_spelling_of_dinars():
    assert read(Holds.MONEY, "23.040", currency="KWD", precision=3) == [Decimal("23.04")]
    for column in (["23,040"], ["23.040", "500"]):
        with pytest.raises(UnclearColumn):
            read(Holds.MONEY, *column, currency="KWD", precision=3)


def test_eggs_have_no_fractions_so_a_mark_in_a_count_is_for_thousands():
    assert read(Holds.COUNT, "1,204", "1,000", "-") == [1204, 1000, 0]
    assert read(Holds.COUNT, "1.204") == read(Holds.COUNT, "1.204E+03") == [1204]
    with pytest.raises(UnclearColumn):
        read(Holds.COUNT, "12.000")


def test_a_quantity_is_never_rounded():
    assert read(Holds.NUMBER, "12.0", "1.5") == [12, Decimal("1.5")]
    assert "whole number" in str(read(Holds.COUNT, "1.5")[0].cause)


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.2024", "31-01-24"),
        *("31 Jan 2024", "31-Jan-24", "January 31, 2024", "Wed, 31st of January 2024", "20240131"),
        *("2024-01-31 14:05:00", "1/31/2024 2:05 PM", "2024-01-30T22:30:00Z", "45322"),
        *("31 de enero de 2024", "31 janv. 2024", "31. Januar 2024", "31 de janeiro de 2024"),
        *(Decimal(45322), date(2024, 1, 31)),
    ],
)
def test_spellings_of_a_date(cell):
    assert read(Holds.DATE, cell) == [date(2024, 1, 31)]


@pytest.mark.parametrize(
    "cell", ["30/02/2024", "2024-13-01", "Jan 2024", "31/1", "2024", "1/13/202"]
)
def test_what_is_not_a_date_is_not_read_as_one(cell):
    assert isinstance(read(Holds.DATE, cell)[0], Unreadable)


def test_one_clear_date_settles_its_column():
    assert read(Holds.DATE, "01/02/2024", "13/02/2024")[0] == date(2024, 2, 1)
    assert read(Holds.DATE, "01/02/2024", "02/13/2024")[0] == date(2024, 1, 2)


def test_an_ambiguous_date_column_names_its_option_which_settles_it():
    with pytest.raises(UnclearColumn, match="could be 2024-02-01 or 2024-01-02"):
        read(Holds.DATE, "01/02/2024", "2024-02-20", "03/03/2024")
    assert read(Holds.DATE, "01/02/2024", date_order="dmy") == [date(2024, 2, 1)]
    assert read(Holds.DATE, "01/02/2024", date_order="mdy") == [date(2024, 1, 2)]


def test_a_date_in_the_other_order_than_its_column_is_a_bad_cell():
    assert "day first" in str(read(Holds.DATE, "13/01/2024", "14/01/2024", "01/15/2024")[2].cause)


def test_dates_that_a_spreadsheet_half_converted_are_refused():
    with pytest.raises(UnclearColumn, match="swapped"):
        read(Holds.DATE, date(2024, 1, 2), "13/02/2024")
    assert read(Holds.DATE, date(2024, 1, 20), "13/02/2024")[1] == date(2024, 2, 13)


def test_codes_keep_their_digits():
    assert read(Holds.CODE, "007", '="0712"', "'0042", "1.10", Decimal(254712345678)) == [
        "007",
        "0712",
        "0042",
        "1.10",
        "254712345678",
    ]
    assert read(Holds.CODE, "10248.0", "10249.0") == ["10248", "10249"]
    assert "lost digits" in str(read(Holds.CODE, "2.54712E+11")[0].cause)


@given(st.sampled_from(Holds), st.text() | st.text("0123456789.,-/ :()$eE+T", max_size=14))
def test_no_cell_crashes_a_reader(holds, cell):
    [value] = read(holds, cell, date_order="dmy", decimal="point")
    assert value is None or isinstance(value, str | int | Decimal | date | Unreadable)
