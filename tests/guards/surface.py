"""The assembled app's routes and tools, and ways to spoil a copy so that a guard has work to do."""

import re
from dataclasses import dataclass, replace
from functools import cache

from cluckwork.app import create_app
from cluckwork.http.access import DeclaredRoute, declared_routes
from cluckwork.mcp.calls import ServedTool
from cluckwork.mcp.registry import PREFIX
from cluckwork.settings import Settings

API = "/api/v1"


@dataclass(frozen=True)
class Surface:
    routes: list[DeclaredRoute]
    served: dict[str, ServedTool]

    @property
    def tools(self):
        return [each.tool for each in self.served.values()]

    @property
    def rest(self):
        return [route for route in self.routes if route.path.startswith(API)]

    def route_at(self, method, path):
        """The REST route that answers a request."""
        return next(
            route
            for route in self.rest
            if route.method == method and re.fullmatch(re.sub("{.*?}", "[^/]+", route.path), path)
        )

    def with_tool(self, like, /, **changes):
        """With one more tool, `cluckwork_bad`, which differs from a real one by `changes`."""
        bad = replace(self.served[PREFIX + like].tool, **{"name": "cluckwork_bad"} | changes)
        return replace(self, served=self.served | {bad.name: ServedTool(bad)})

    def with_route(self, name, /, **changes):
        routes = [replace(each, **changes) if each.name == name else each for each in self.routes]
        return replace(self, routes=routes)

    def without_tools(self, unwanted):
        kept = {name: each for name, each in self.served.items() if not unwanted(each.tool)}
        return replace(self, served=kept)


def surface_of(app):
    return Surface(declared_routes(app), app.state.tools)


@cache
def assembled_app():
    return create_app(Settings(metrics_token="set, so that /metrics is walked too"))


@cache
def assembled():
    return surface_of(assembled_app())


def mirrored(tool):
    """Each route that a tool names, with the policy under which the tool does that route's work."""
    variants = [(variant.route, variant.policy) for variant in tool.variants]
    return [(name, tool.policy) for name in tool.mirrors] + variants


def fields_of(schema, root=None, path=""):
    """(dotted path, schema) for every field at any depth. `root` holds what `$ref` points to."""
    if reference := schema.get("$ref"):
        yield from fields_of(root["components"]["schemas"][reference.split("/")[-1]], root, path)
    elif "anyOf" in schema:
        described = {key: schema[key] for key in schema.keys() & {"description"}}
        for option in schema["anyOf"]:
            if option.get("type") != "null":
                yield from fields_of(option | described, root, path)
    else:
        if path:
            yield path, schema
        if "items" in schema:
            yield from fields_of(schema["items"], root, f"{path}[]")
        for name, each in schema.get("properties", {}).items():
            yield from fields_of(each, root, f"{path}.{name}".lstrip("."))


def leaf(path):
    return path.rpartition(".")[2].removesuffix("[]")


def is_text(schema):
    return schema.get("type") == "string" and not schema.keys() & {"enum", "const", "format"}


def operation_of(route):
    return assembled_app().openapi()["paths"][route.path][route.method.lower()]


def json_fields(part):
    """The fields of a request body or a response in the OpenAPI file."""
    media = part.get("content", {}).get("application/json")
    return list(fields_of(media["schema"], assembled_app().openapi())) if media else []
