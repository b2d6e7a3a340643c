"""The reference of commands."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, get_args, get_origin

import typer

from cluckwork.cli import command_line
from cluckwork.cli.reference.markdown import codes, table


def page() -> Iterator[str]:
    yield "# Commands"
    yield "Each also takes `--help`. [Settings](settings.md) say which database they use."
    for name, command in every_command():
        yield f"## {name}"
        yield command.help
        if command.params:
            arguments_first = sorted(command.params, key=lambda each: each.param_type_name)
            yield table(("Parameter", "Default", "Meaning"), map(_row, arguments_first))


def every_command(name: str = "cluckwork", group: Any = None) -> Iterator[tuple[str, Any]]:
    group = group or typer.main.get_command(command_line())
    for word, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from every_command(f"{name} {word}", command)
        else:
            yield f"{name} {word}", command


def _row(parameter: Any) -> Sequence[str]:
    is_option = parameter.param_type_name == "option"
    names = [*parameter.opts, *parameter.secondary_opts] if is_option else [parameter.name.upper()]
    shown = parameter.default not in (None, False, [], ()) and parameter.show_default
    default = "required" if parameter.required else f"`{parameter.default}`" if shown else ""
    notes = [parameter.help or ""]
    if choices := _choices(parameter.type_descriptor.annotation):
        notes.append(f"One of {codes(choices)}.")
    if variables := parameter.envvar:
        variables = [variables] if isinstance(variables, str) else variables
        notes.append(f"Also read from {codes(variables)}.")
    return codes(names), default, " ".join(notes)


def _choices(hint: Any) -> list[str]:
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    return [choice for each in get_args(hint) for choice in _choices(each)]
