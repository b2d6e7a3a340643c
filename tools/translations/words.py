"""The names that pages show as words: fields, statuses, choices, verbs and audit actions."""

import ast
import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from jinja2 import nodes

from cluckwork.core.discovery import SERVICE_PACKAGES, modules_of
from cluckwork.core.inputs import Input
from cluckwork.identity.farms import FarmSettings
from cluckwork.identity.users import User
from cluckwork.oversight.kinds import AUDITED_KINDS
from cluckwork.transfer.exports import EXPORTS
from cluckwork.transfer.imports import KINDS as IMPORTS
from cluckwork.transfer.imports.kinds.payments.columns import TOTAL_OF
from cluckwork.transfer.imports.service import fields_of
from cluckwork.transfer.imports.summary import ImportSummary

_NAME = re.compile("[a-z][a-z0-9_]+")


def of_declarations() -> set[str]:
    """A form can name any input's field, and a history any field of a record."""
    list(modules_of(*SERVICE_PACKAGES, "cluckwork.web"))
    names = {name for model in _subclasses(Input) for name in model.model_fields}
    for kind in AUDITED_KINDS.values():
        names |= {kind.name, kind.page_path.rpartition("/")[2].replace("-", "_")}
        names |= {word for move in kind.moves for word in (move.source, move.to, move.verb)}
    names |= {name.replace("-", "_") for name in (*EXPORTS, *IMPORTS, *TOTAL_OF.values())}
    names |= {name for export in EXPORTS.values() for name in export.extensions}
    for view in [
        FarmSettings,
        User,
        ImportSummary,
        *(kind.view for kind in AUDITED_KINDS.values()),
    ]:
        names |= set(_fields_of(view))
    columns = (field for kind in IMPORTS for field in fields_of(kind))
    return _names(name.removesuffix("_id") for name in names) | _names(columns)


def in_python(tree: ast.AST) -> set[str]:
    holders: list[ast.AST] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "Literal":
            holders.append(node.slice)
        elif isinstance(node, ast.Call):
            holders += _arguments_that_are_names(node)
    found = (node for holder in holders for node in ast.walk(holder))
    return _names(node.value for node in found if isinstance(node, ast.Constant))


def in_template(template: nodes.Template) -> set[str]:
    holders = [each.node for each in template.find_all(nodes.Filter) if each.name == "words"]
    for call in template.find_all(nodes.Call):
        match getattr(call.node, "attr", getattr(call.node, "name", "")), call.args:
            case ("status", [holder]) | ("select", [_, _, holder, *_]):
                holders.append(holder)
    return _names(text for holder in holders for text in strings_in(holder))


def strings_in(node: nodes.Node | None) -> Iterator[str]:
    """The literals that an expression can come out as, or list."""
    match node:
        case nodes.Const(value=str(text)):
            yield text
        case nodes.CondExpr(expr1=one, expr2=other) | nodes.Or(left=one, right=other):
            yield from (*strings_in(one), *strings_in(other))
        case nodes.Add(left=one, right=other):
            yield from (*strings_in(one), *strings_in(other))
        case nodes.List(items=parts) | nodes.Tuple(items=parts) | nodes.Concat(nodes=parts):
            yield from (text for part in parts for text in strings_in(part))


def name_called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def _arguments_that_are_names(call: ast.Call) -> list[ast.expr]:
    match name_called(call):
        case "FieldName" | "Choice" | "words":
            return call.args
        case "audit" | "_audit" | "manage" | "revoke":
            return call.args[2:]
        case "add_to_total":
            return call.args[:1]
        case "changed":
            return call.args[2:3]
        case "show" | "lead_with" if ast.unparse(call.func).startswith("job."):
            return [ast.Constant(each.arg) for each in call.keywords]
    return [each.value for each in call.keywords if each.arg in ("action", "field")]


def _fields_of(annotation: Any) -> Iterator[str]:
    if is_dataclass(annotation):
        for name, inner in get_type_hints(annotation).items():
            yield from (name, *_fields_of(inner))
    elif get_origin(annotation) not in (Literal, Annotated):
        yield from (name for each in get_args(annotation) for name in _fields_of(each))


def _subclasses(base: type) -> Iterator[Any]:
    for each in base.__subclasses__():
        if each.__module__.split(".")[1] not in ("api", "mcp"):
            yield from (each, *_subclasses(each))


def _names(values: Iterator[object]) -> set[str]:
    return {value for value in values if isinstance(value, str) and _NAME.fullmatch(value)}
