"""What a model reads before it calls: names, hints, descriptions, schemas, and their size."""

import json
import re
from typing import Literal

import pytest
from jsonschema import Draft202012Validator
from pydantic import Field, create_model

from cluckwork.core.inputs import Input
from cluckwork.mcp.registry import EVERY_TOOLSET
from cluckwork.mcp.server import INSTRUCTIONS
from tests.guards.surface import assembled, fields_of, json_fields, leaf, operation_of

DROPPED_BY_CLIENTS = {"$ref", "$defs", "anyOf", "oneOf", "allOf", "const", "exclusiveMinimum"}
HINTS = {"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
READING_VERBS = ("get", "list", "read", "trace", "prepare")


def description_faults(surface):
    faults = []
    for name, served in surface.served.items():
        said, schema = served.tool.description, served.input_schema
        if not re.search(r"\bReturns\b", said):
            faults.append(f"{name} does not say what it returns")
        if served.tool.read_only:
            filters = schema["properties"].keys() - {"limit", "cursor", *schema.get("required", ())}
            faults += [
                f"{name} does not name its filter {each}"
                for each in sorted(filters)
                if not re.search(rf"\b{each}\b", said)
            ]
        for path, field in fields_of(schema):
            prose = field.get("description", "")
            if not prose and not path.endswith("[]"):
                faults.append(f"{name} does not describe {path}")
            values = field.get("items", field).get("enum", ()) if not path.endswith("[]") else ()
            faults += [f"{name} {path} omits `{v}`" for v in values if f"`{v}`" not in prose]
        faults += [f"{name} points to {each}" for each in missing_tools(surface, said, schema)]
    return faults


def missing_tools(surface, *texts):
    return sorted(set(re.findall(r"cluckwork_\w+", str(texts))) - surface.served.keys())


def schema_faults(surface):
    faults = []
    for name, served in surface.served.items():
        given, returned = served.input_schema, served.listing.output_schema
        for path, field in [("arguments", given), *fields_of(given)]:
            faults += [f"{name} {path} uses {word}" for word in field.keys() & DROPPED_BY_CLIENTS]
            if not isinstance(field.get("type"), str):
                faults.append(f"{name} {path} has no single type")
        if "anyOf" in json.dumps(given):  # The walk looks through it.
            faults.append(f"{name} uses anyOf")
        if "$ref" in json.dumps(returned):
            faults.append(f"{name} has a reference in its output schema")
    return faults


def naming_faults(surface):
    faults = []
    for name, served in surface.served.items():
        hints = served.listing.annotations.model_dump(by_alias=True, exclude_none=True)
        if not re.fullmatch("cluckwork_[a-z_]{1,50}", name):
            faults.append(f"{name} is not a short lower-case name")
        if not hints.keys() >= HINTS:
            faults.append(f"{name} lacks a hint")
        elif hints["readOnlyHint"] != (name.split("_")[1] in READING_VERBS):
            faults.append(f"{name} has a verb that belies its read-only hint")
        elif name.split("_")[1] in ("transition", "update") and not hints["destructiveHint"]:
            faults.append(f"{name} changes records but is not marked destructive")
    return faults


def status_writers(surface):
    inputs = {
        name: fields_of(served.input_schema)
        for name, served in surface.served.items()
        if not served.tool.read_only
    }
    inputs |= {r.name: json_fields(operation_of(r).get("requestBody", {})) for r in surface.rest}
    return [
        f"{name} {path}"
        for name, fields in inputs.items()
        for path, _ in fields
        if leaf(path) in ("status", "state", "voided", "archived")
    ]


def size_of(served):
    """What a model reads of a tool, in bytes."""
    tool = served.tool
    read = {"name": tool.name, "description": tool.description, "inputSchema": served.input_schema}
    return len(json.dumps(read, separators=(",", ":"))) + 1


def budget_faults(surface):
    everything = list(surface.served.values())
    lists = {"the whole list": (everything, 90, 84_000)}
    for toolset in EVERY_TOOLSET:
        lists[toolset] = (
            [each for each in everything if toolset in each.tool.toolsets],
            40,
            40_000,
        )
    return [
        f"{name} has {used} {what}, over {most}"
        for name, (tools, most_tools, most_bytes) in lists.items()
        for what, used, most in [
            ("tools", len(tools), most_tools),
            ("bytes", sum(map(size_of, tools)), most_bytes),
        ]
        if used > most
    ]


def taking(like, **fields):
    return assembled().with_tool(like, arguments=create_model("Bad", __base__=Input, **fields))


def test_every_tool_is_described():
    assert description_faults(assembled()) == []


def test_the_instructions_name_only_real_tools():
    assert "cluckwork_get_farm" in INSTRUCTIONS
    assert missing_tools(assembled(), INSTRUCTIONS) == []


def test_a_poor_description_is_reported():
    size = (Literal["big", "small"], Field("big", description="`big` or little."))
    assert description_faults(taking("get_farm", colour=str, size=size)) == [
        "cluckwork_bad does not name its filter size",
        "cluckwork_bad does not describe colour",
        "cluckwork_bad size omits `small`",
    ]
    assert description_faults(assembled().with_tool("get_farm", description="cluckwork_gone")) == [
        "cluckwork_bad does not say what it returns",
        "cluckwork_bad points to cluckwork_gone",
    ]


def test_schemas_are_valid_and_hold_nothing_that_clients_drop():
    assert schema_faults(assembled()) == []
    for served in assembled().served.values():
        Draft202012Validator.check_schema(served.input_schema)
        Draft202012Validator.check_schema(served.listing.output_schema)


def test_a_keyword_that_clients_drop_is_reported():
    surface = taking("get_farm", eggs=(int, Field(gt=0)))
    assert schema_faults(surface) == ["cluckwork_bad eggs uses exclusiveMinimum"]


def test_names_are_short_and_hints_are_all_set():
    assert naming_faults(assembled()) == []


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"name": f"cluckwork_{'long' * 13}"}, "is not a short lower-case name"),
        ({"name": "cluckwork_get_paid"}, "has a verb that belies its read-only hint"),
        ({"name": "cluckwork_update_sale"}, "changes records but is not marked destructive"),
        ({"name": "cluckwork_sell", "destructive": None}, "lacks a hint"),
    ],
)
def test_a_bad_name_or_hint_is_reported(changes, fault):
    surface = assembled().with_tool("record_sale", **changes)
    assert naming_faults(surface) == [f"{changes['name']} {fault}"]


def test_nothing_writes_a_status():
    assert status_writers(assembled()) == []


def test_a_tool_that_writes_a_status_is_reported():
    assert status_writers(taking("record_sale", status=str)) == ["cluckwork_bad status"]


def test_the_tool_list_is_within_its_budget():
    assert budget_faults(assembled()) == []


def test_a_list_past_its_budget_is_reported():
    surface = assembled()
    for number in range(90):
        surface = surface.with_tool("record_sale", name=f"cluckwork_bad_{number}")
    over = [(each.split(" has ")[0], each.split()[-1]) for each in budget_faults(surface)]
    assert over == [
        ("the whole list", "90"),
        ("the whole list", "84000"),
        ("sales", "40"),
        ("sales", "40000"),
    ]


def test_every_tool_is_in_a_toolset():
    assert [tool.name for tool in assembled().tools if not tool.toolsets] == []
