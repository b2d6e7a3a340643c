"""The OpenAPI document, with each route's policy, scope and errors read from its declarations."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from cluckwork.http.access import declared_routes
from cluckwork.http.problems import MEDIA_TYPE

_ERRORS = {
    401: "The token is missing or not valid here.",
    403: "The role or the scope does not allow this.",
    404: "No such record on this farm.",
    422: "Bad input, or a business rule refused it.",
    429: "Over the rate limit. See Retry-After.",
    503: "The database is down or busy. See Retry-After.",
}
_WRITE_ERRORS = {
    409: "The record's state or version, or a reused idempotency key.",
    413: "The body is too large.",
}
_PROBLEM = {
    "type": "object",
    "description": "An RFC 9457 problem. `code` is stable; `detail` gives cause and remedy.",
    "required": ["title", "status", "code", "detail"],
    "properties": {
        **{name: {"type": "string"} for name in ("type", "title", "code", "detail")},
        "status": {"type": "integer"},
    },
}


def document(app: FastAPI) -> dict[str, Any]:
    spec = get_openapi(title=app.title, version=app.version, summary=app.summary, routes=app.routes)
    schemas = spec["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    schemas["Problem"] = _PROBLEM
    spec["components"]["securitySchemes"] = {"bearer": {"type": "http", "scheme": "bearer"}}
    for route in declared_routes(app):
        operation = spec["paths"].get(route.path, {}).get(route.method.lower())
        if operation is None or not (route.policies and route.scopes):
            continue
        policy, scope = route.policies[0], route.scopes[0]
        access = f"Policy {policy.name} ({', '.join(policy.roles)}); scope `{scope.name}`."
        operation["description"] = f"{operation.get('description', '')}\n\n{access}".strip()
        operation["operationId"] = route.name
        operation["security"] = [{"bearer": [scope.name]}]
        operation["x-policy"], operation["x-scope"] = policy.name, scope.name
        responses = operation["responses"]
        if "201" in responses:
            responses["200"] = {**responses["201"], "description": "A dry run's result."}
        errors = _ERRORS if route.method == "GET" else _ERRORS | _WRITE_ERRORS
        for status, meaning in sorted(errors.items()):
            content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
            responses[str(status)] = {"description": meaning, "content": content}
    return spec
