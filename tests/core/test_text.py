import pytest

from cluckwork.core.text import clean_name, name_key, nearly_same
from tests.support.farm import refusal


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("  Ana \t Sol\r\nRuiz\u2028 ", "Ana Sol Ruiz"),
        ("Mari\u0301a", "Mar\u00eda"),
        ("A\x00n\x1b\x7fa", "Ana"),
        ("\u202eAna\u202c \u2066Sol\u2069", "Ana Sol"),
        ("Ana\U000e0069\U000e0067\U000e007f", "Ana"),
        ("Mari\u200b\u0301a", "Mar\u00eda"),
        ("\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",) * 2,
        ("\u0dc1\u0dca\u200d\u0dbb\u0dd3",) * 2,
        ("e\u0301" * 200, "\u00e9" * 200),
    ],
    ids=range(9),
)
def test_a_name_is_one_clean_line(typed, stored):
    assert clean_name(typed) == stored


async def test_a_blank_or_long_name_is_refused(farm):
    for name in ("", " \n", "\u200b\u202e", "x" * 201):
        assert (await refusal(farm.owner.post("/customers", name=name))).status == 422


def test_names_match_whatever_their_case_and_accents():
    assert name_key("PANADERÍA Ñandú") == name_key("panaderia nandu")
    assert name_key("Straße Łódź") == name_key("STRASSE lodz")
    assert name_key("\u0915\u093e\u092e") != name_key("\u0915\u092e")


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Corner Shop", "The corner-shop", True),
        ("Corner Shop", "Corner Shops", True),
        ("Joe's Diner", "Joes Diner", True),
        ("Maria Lopez", "Lopez, María", True),
        ("Lakeview Hotel", "Lakeside Hotel", False),
        ("Lakeview Hotel", "Lakeveiw Hotel", True),
        ("House 1", "House 2", False),
        ("House 11", "House 1 1", True),
        ("Shed A", "Shed B", False),
        ("Ann", "Anna", False),
        ("Large eggs", "Small eggs", False),
    ],
)
def test_names_are_alike_only_as_a_slip_would_make_them(one, other, alike):
    assert nearly_same(name_key(one), name_key(other)) is alike
