"""The reference of settings."""

from collections.abc import Iterator

from cluckwork.cli.reference.markdown import table
from cluckwork.settings import Settings


def page() -> Iterator[str]:
    yield "# Settings"
    yield "Cluckwork reads these environment variables. None is needed on one machine."
    rows = []
    for name, field in Settings.model_fields.items():
        default = "" if field.default is None else f"`{field.default}`"
        default = "depends on the machine" if field.default_factory else default
        rows.append((f"`CLUCKWORK_{name.upper()}`", default, field.description or ""))
    yield table(("Variable", "Default", "Meaning"), rows)
