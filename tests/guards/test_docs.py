"""The generated reference leaves nothing out, and the guide's example works."""

import re
from pathlib import Path

import pytest

from cluckwork.cli.docs import docs
from cluckwork.cli.reference import commands, pages
from cluckwork.core.errors import Conflict
from cluckwork.mcp.calls import ServedTool, WriteOptions
from cluckwork.settings import Settings
from tests.guards import rows as matrix
from tests.guards.books import Books
from tests.guards.surface import assembled, fields_of
from tests.guards.test_declarations import scope_faults as wrong_scopes
from tests.guards.test_listings import description_faults, naming_faults, schema_faults
from tests.guards.test_matrix import reply_faults, role_faults, scope_faults
from tests.guards.test_parity import parity_faults
from tests.guards.test_secrets import crossings, free_text_leaks

GUIDE = Path(__file__).parents[2] / "docs/adding-a-tool.md"


def test_every_command_parameter_and_setting_has_words():
    every = list(commands.every_command())
    assert {"cluckwork docs", "cluckwork token create"} <= {name for name, _ in every}
    silent = [name for name, command in every if not command.help]
    silent += [f"{name} {p.name}" for name, command in every for p in command.params if not p.help]
    silent += [name for name, field in Settings.model_fields.items() if not field.description]
    assert silent == []


def test_the_reference_has_every_tool_argument_and_route():
    written = pages()
    sections = {each.split()[0]: each for each in written["tools.md"].split("\n### ")}
    for name, served in assembled().served.items():
        arguments = {path.removesuffix("[]") for path, _ in fields_of(served.input_schema)}
        documented = set(re.findall(r"^\| `(\S+)` \|", sections[name], re.MULTILINE))
        assert arguments - documented <= WriteOptions.model_fields.keys()
    assert [r.path for r in assembled().routes if f"{r.path}`" not in written["access.md"]] == []
    payments = "| `GET /api/v1/payments` | `farm:read` | ✓ | ✓ | ✓ |  |  |"
    assert payments in written["access.md"]


def test_check_names_a_stale_page_and_writes_nothing(tmp_path):
    docs(folder=tmp_path)
    docs(check=True, folder=tmp_path)
    (tmp_path / "access.md").write_text("Anyone may do anything.")
    (tmp_path / "limits.md").unlink()
    with pytest.raises(Conflict, match=r"date: \S+access.md, \S+limits.md. Run `cluckwork docs`"):
        docs(check=True, folder=tmp_path)
    assert not (tmp_path / "limits.md").exists()


async def test_the_guides_example_passes_the_guards(books, farm, server, monkeypatch):
    module, row = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    exec(module, defined := {"__name__": __name__})
    (tool,) = defined["tools"].declared
    for served in (server.app.state.tools, assembled().served):
        monkeypatch.setitem(served, tool.name, ServedTool(tool))
    rows = [eval(row, vars(matrix))]

    for guard in (parity_faults, wrong_scopes, description_faults, naming_faults, schema_faults):
        assert guard(assembled()) == []
    for guard in (role_faults, scope_faults, reply_faults, free_text_leaks):
        assert await guard(books, rows) == []
    assert await crossings(await Books.open(farm), books, rows) == []
    payment = await books.farm.owner.tool("get_payment", id=books.ids["payment"])
    assert payment["amount"] == {"amount": "10.00", "currency": "USD"}
