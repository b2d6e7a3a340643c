"""JSON schemas that every client accepts, derived from the models that do the validating."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, TypeAdapter

Schema = dict[str, Any]

# The server enforces these, and a model need not be told: bounds against abuse, that a list is not
# empty, and that there are no other arguments.
_UNINFORMATIVE = ("maxLength", "minLength", "pattern", "minItems", "additionalProperties")
_LARGEST_BOUND_SHOWN = 10_000
_MAX_REPEATED_ENUM_VALUES = 6


def input_schema(*models: type[BaseModel]) -> Schema:
    """The models' fields together. Some clients drop a tool that has a `$ref` or a union."""
    parts = [_rewritten(model.model_json_schema(by_alias=False), _plain) for model in models]
    required = [name for part in parts for name in part.get("required", ())]
    properties = {name: each for part in parts for name, each in part["properties"].items()}
    if "limit" in properties:  # A model that copied the default would get the larger page.
        properties["limit"].pop("default", None)
    ordered = {name: properties[name] for name in required} | properties
    schema = {"type": "object", "properties": ordered}
    return schema | {"required": required} if required else schema


def lean(schema: Schema) -> Schema:
    """For the tool list, whose size is bounded: without what the server checks and words say."""
    schema = {key: value for key, value in schema.items() if key != "maxItems"}
    if schema.get("format") == "uuid":
        del schema["format"]
    if "properties" in schema:
        schema["properties"] = {name: lean(each) for name, each in schema["properties"].items()}
    if "items" in schema:
        schema["items"] = lean(schema["items"])
    choices, said = schema.get("items", schema), schema.get("description", "")
    values = choices.get("enum", ())
    if len(values) > _MAX_REPEATED_ENUM_VALUES and all(f"`{each}`" in said for each in values):
        del choices["enum"]
    return schema


def output_schema(reply: TypeAdapter[Any]) -> Schema:
    return _rewritten(reply.json_schema(mode="serialization"), _without_prose)


def _rewritten(root: Schema, rewrite: Callable[[Schema], Schema]) -> Schema:
    """Inline every reference, drop the titles, and rewrite each schema from the leaves up."""
    definitions = root.pop("$defs", {})

    def visit(schema: Schema) -> Schema:
        schema = dict(schema)
        if reference := schema.pop("$ref", None):
            target = definitions[reference.rpartition("/")[2]]
            schema = _without_prose(target) | schema
        schema.pop("title", None)
        if "properties" in schema:
            schema["properties"] = {k: visit(v) for k, v in schema["properties"].items()}
        if "items" in schema:
            schema["items"] = visit(schema["items"])
        if "anyOf" in schema:
            schema["anyOf"] = [visit(option) for option in schema["anyOf"]]
        return rewrite(schema)

    return visit(root)


def _plain(schema: Schema) -> Schema:
    # Leaving an argument out says what null would.
    if options := schema.pop("anyOf", None):
        (only,) = [option for option in options if option.get("type") != "null"]
        schema = only | schema
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    default = schema.get("default", ...)
    if default is False or default in (None, []):
        del schema["default"]
    for bound in ("minimum", "maximum"):
        if abs(schema.get(bound, 0)) > _LARGEST_BOUND_SHOWN:
            del schema[bound]
    if schema.get("minimum") in (0, 1):  # Plainly a count.
        del schema["minimum"]
    return {key: value for key, value in schema.items() if key not in _UNINFORMATIVE}


def _without_prose(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if key not in ("description", "default")}
