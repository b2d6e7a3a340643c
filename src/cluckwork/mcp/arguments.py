"""Arguments as real clients send them, made into what a careful client would have sent."""

from typing import Any

from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import unknown_names
from cluckwork.core.messages import FieldName, msg
from cluckwork.http.bodies import parse_json
from cluckwork.mcp.schemas import Schema


def tidied(value: Any, schema: Schema, path: str = "") -> Any:
    """Drop unused arguments, unpack JSON sent as text, and refuse names that the schema lacks."""
    kind = schema["type"]
    if kind in ("array", "object") and isinstance(value, str):
        try:
            value = parse_json(value)
        except Invalid:
            raise Invalid(
                "invalid_input",
                msg("{field}: must be a JSON {type}.", field=FieldName(path), type=kind),
            ) from None
    if kind == "string" and type(value) is int:
        return str(value)
    if kind == "array" and isinstance(value, list):
        if len(value) > schema.get("maxItems", len(value)):
            raise Invalid(
                "invalid_input",
                msg(
                    "{field}: takes at most {most} items.",
                    field=FieldName(path),
                    most=schema["maxItems"],
                ),
            )
        return [tidied(each, schema["items"], f"{path}.{at}") for at, each in enumerate(value)]
    if kind == "object" and isinstance(value, dict):
        known = schema["properties"]
        if unknown := value.keys() - known.keys():
            where = path or "Arguments"
            raise Invalid(
                "invalid_input",
                msg("{field}: {problem}.", field=where, problem=unknown_names(unknown, known)),
            )
        return {
            name: tidied(each, known[name], f"{path}.{name}".lstrip("."))
            for name, each in value.items()
            if not _unused(each)
        }
    return value


def _unused(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip() in ("", "null"))
