"""The guide's new kind of record works, and needs no change to any file that exists."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from cluckwork.db.scripts import newest_revision

ROOT = Path(__file__).parents[2]
TESTS = [
    "tests/production/test_visits.py",
    "tests/guards/test_kinds.py",
    "tests/guards/test_parity.py",
    "tests/guards/test_declarations.py",
    "tests/guards/test_matrix.py::test_the_matrix_has_every_route_tool_and_variant",
    "tests/guards/test_pages.py::test_each_page_declares_the_roles_written_here",
]


def test_the_guides_kind_of_record_passes_the_guards(tmp_path, postgres_url):
    unwanted = shutil.ignore_patterns("node_modules", "__pycache__")
    for folder in ("src", "migrations", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True, ignore=unwanted)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    last = newest_revision()
    guide = (ROOT / "docs/adding-a-record.md").read_text()
    guide = guide.replace("NEXT", f"{int(last) + 1:04}").replace("LAST", last)
    for name, text in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', guide, re.DOTALL):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("x") as new_file:
            new_file.write(text)

    env = os.environ | {"CLUCKWORK_TEST_DATABASE_URL": postgres_url, "PYTHONPATH": "src"}
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", *TESTS]
    ran = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
