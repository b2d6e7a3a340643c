"""What reply types may hold: money only as `Money`, and no text that nobody has reviewed."""

import re
from dataclasses import make_dataclass

import pytest

from cluckwork.commerce.customers import Customer
from cluckwork.core.paging import Page
from cluckwork.mcp import replies
from tests.guards.areas import listed
from tests.guards.surface import assembled, fields_of, is_text, json_fields, leaf, operation_of

RAW_MONEY = re.compile("minor|cents|exponent|digits|decimals|precision|scale")
MONEY = re.compile("amount|price|paid|outstanding|balance|credit|refunded|received|^total$|^net$")

REVIEWED = set(listed("REVIEWED_TEXT"))


def tool_fields(surface):
    return [
        (f"{name.removeprefix('cluckwork_')} {path}", leaf(path), schema)
        for name, served in surface.served.items()
        for path, schema in fields_of(served.listing.output_schema)
    ]


def rest_fields(surface):
    return [
        (f"{route.name} {path}", leaf(path), schema)
        for route in surface.rest
        for status, response in operation_of(route)["responses"].items()
        if status.startswith("2")
        for path, schema in json_fields(response)
    ]


def raw_money(fields):
    return [
        where
        for where, name, schema in fields
        if RAW_MONEY.search(name)
        or (MONEY.search(name) and schema.get("type") in ("integer", "number"))
    ]


def untyped(fields):
    """Fields that could hold anything, and so would slip past the other walks."""
    return [
        where
        for where, _, schema in fields
        if "type" not in schema or (schema["type"] == "object" and "properties" not in schema)
    ]


def unreviewed_text(fields):
    return [
        where for where, name, schema in fields if is_text(schema) and not {name, where} & REVIEWED
    ]


def returning(**fields):
    row = make_dataclass("Row", fields.items())
    return tool_fields(assembled().with_tool("list_customers", result=Page[row]))


def test_no_reply_has_minor_units_or_an_exponent():
    assert raw_money(tool_fields(assembled()) + rest_fields(assembled())) == []


def test_the_walks_reach_the_amounts_deep_in_a_reply():
    deep = "list_sales_orders items[].lines[].unit_price.amount"
    for walk in (tool_fields, rest_fields):
        assert deep in [where for where, _, schema in walk(assembled()) if is_text(schema)]


@pytest.mark.parametrize("field", ["total_minor", "exponent", "unit_price"])
def test_raw_money_is_reported(field):
    assert raw_money(returning(**{field: int | None})) == [f"bad items[].{field}"]


def test_every_field_of_a_tools_reply_has_a_type():
    assert untyped(tool_fields(assembled())) == []


def test_every_list_in_a_rest_reply_says_what_its_rows_are():
    lists = [each for each in untyped(rest_fields(assembled())) if each.endswith("[]")]
    # An import's sample rows have the fields of its kind.
    assert [each for each in lists if not each.endswith("first_rows[]")] == []


def test_a_type_that_the_filter_does_not_know_is_refused():
    with pytest.raises(TypeError, match="cannot be reviewed"):
        returning(extra=tuple[str, ...])


def test_every_text_field_of_a_tools_reply_is_reviewed():
    assert unreviewed_text(tool_fields(assembled())) == []


def test_unreviewed_text_is_reported(monkeypatch):
    chatty = make_dataclass("Chatty", [], bases=(Customer,))
    monkeypatch.setitem(replies.SHOWN_TEXT, chatty, "note")
    surface = assembled().with_tool("get_customer", result=chatty)
    assert unreviewed_text(tool_fields(surface)) == ["bad note"]
