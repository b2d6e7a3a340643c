"""The tool reference."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from cluckwork.cli.reference.markdown import codes, table
from cluckwork.http.access import DeclaredRoute
from cluckwork.mcp.calls import ServedTool, WriteOptions
from cluckwork.mcp.schemas import Schema, input_schema

_COLUMNS = ("Argument", "Type", "Default", "Meaning")


def page(served: Sequence[ServedTool], routes: Sequence[DeclaredRoute]) -> Iterator[str]:
    requests = {route.name: f"{route.method} {route.path}" for route in routes}
    areas: dict[str, list[ServedTool]] = defaultdict(list)
    for each in served:
        areas[each.tool.area].append(each)
    yield "# Tools"
    yield (
        f"The {len(served)} tools at `/mcp`. A caller sees those that their role and scopes allow; "
        "[access](access.md) explains the policies."
    )
    yield table(("Area", "Tools"), [(area, _links(group)) for area, group in areas.items()])
    yield "Every write also takes these, and its reply says `replayed` and `dry_run`."
    yield table(_COLUMNS, _arguments(input_schema(WriteOptions)))
    for area, group in areas.items():
        yield f"## {area}"
        for each in group:
            yield from _section(each, requests)


def _links(group: Sequence[ServedTool]) -> str:
    return ", ".join(f"[{each.listing.title}](#{each.tool.name})" for each in group)


def _section(served: ServedTool, requests: dict[str, str]) -> Iterator[str]:
    tool = served.tool
    effect = "Reads" if tool.read_only else "Changes records" if tool.destructive else "Adds"
    mirrors = f" Mirrors {codes(requests[name] for name in tool.mirrors)}." if tool.mirrors else ""
    yield f"### {tool.name}"
    yield tool.description
    yield f"{effect}. Policy {tool.policy.name}, scope `{tool.scope.name}`.{mirrors}"
    if arguments := list(_arguments(input_schema(tool.arguments))):
        yield table(_COLUMNS, arguments)
    if tool.variants:
        cases = [
            (codes(map("=".join, v.when.items())), v.policy.name, f"`{requests[v.route]}`")
            for v in tool.variants
        ]
        yield table(("With", "Policy", "Mirrors"), cases)
    yield f"Reply: `{_shape(served.listing.output_schema or {})}`"


def _arguments(schema: Schema, prefix: str = "") -> Iterator[Sequence[str]]:
    for name, field in schema.get("properties", {}).items():
        default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
        needed = "required" if name in schema.get("required", ()) else default
        yield f"`{prefix}{name}`", _type(field), needed, field.get("description", "")
        inner = f"{prefix}{name}[]." if "items" in field else f"{prefix}{name}."
        yield from _arguments(field.get("items", field), inner)


def _type(field: Schema) -> str:
    if "items" in field:
        return f"list of up to {field['maxItems']}" if "maxItems" in field else "list"
    bounds = f", up to {field['maximum']}" if "maximum" in field else ""
    return f"{field.get('format', field['type'])}{bounds}"


def _shape(schema: Schema) -> str:
    """A reply's field names, nested as in JSON."""
    if "anyOf" in schema:
        return " or ".join(filter(None, map(_shape, schema["anyOf"])))
    if "items" in schema:
        return f"[{_shape(schema['items'])}]"
    fields = schema.get("properties", {})
    if list(fields) == ["amount", "currency"]:
        return "money"
    named = [": ".join(filter(None, (name, _shape(each)))) for name, each in fields.items()]
    return f"{{{', '.join(named)}}}" if named else ""
