"""The mutation check, on a tiny project whose package hides the installed one of the same name."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

RUNNER = Path(__file__).parents[2] / "tools/mutation_check.py"
SOURCE = "EGGS = 30\nHENS = 12\n\ndef tray():\n    return EGGS\n"
TESTS = """
import subprocess, sys, pytest

@pytest.fixture
def counted():
    from cluckwork import tray
    assert tray() == 30

def test_tray():
    from cluckwork import tray
    assert tray() == 30, "a wrong tray"

def test_in_a_child():
    subprocess.run([sys.executable, "-c", "from cluckwork import *; assert EGGS == 30"], check=True)

def test_fixture(counted): pass
def test_red(): assert False
def test_skipped(): pytest.skip()
"""


def mutant(name, old="30", new="31", test="test_tray", output=(), file="src/cluckwork/__init__.py"):
    head = {"name": name, "test": f"tests/test_eggs.py::{test}", "output": output}
    tables = {"[[mutant]]": head, "[[mutant.edit]]": {"file": file, "old": old, "new": new}}
    return "".join(
        f"{title}\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
        for title, table in tables.items()
    )


@pytest.fixture
def check(tmp_path, postgres_url):
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    def run(*mutants, only=""):
        files = {"src/cluckwork/__init__.py": SOURCE, "tests/test_eggs.py": TESTS}
        for name, text in (files | {"tools/mutants/eggs.toml": "".join(mutants)}).items():
            (tmp_path / name).parent.mkdir(parents=True)
            (tmp_path / name).write_text(text)
        before = snapshot()
        env = os.environ | {"MUTANT_FILTER": only, "CLUCKWORK_TEST_DATABASE_URL": postgres_url}
        command = [sys.executable, RUNNER, "--jobs", "2"]
        ran = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert snapshot() == before
        return ran.returncode, ran.stdout

    return run


def test_it_passes_when_the_chosen_mutants_are_caught(check):
    status, said = check(
        mutant("caught", output=["a wrong tray"]),
        mutant("caught-in-a-child", test="test_in_a_child"),
        mutant("left-out", "12", "13"),
        only="eggs/caught",
    )
    assert (status, said.splitlines()[-1]) == (0, "2 of 2 mutants caught.")


def test_it_fails_each_mutant_that_is_not_really_caught(check):
    faults = {
        mutant("a"): "caught eggs/a",
        mutant("b", "12", "13"): "b: survived",
        mutant("c", "99"): "c: does not apply",
        mutant("d", "EGGS"): "d: does not apply",
        mutant("e", file="../elsewhere.py"): "e: does not apply",
        mutant("f", new="("): "f: broke an import",
        mutant("g", "def tray", "def box"): "g: broke an import",
        mutant("h", test="test_fixture"): "h: broke an import or a fixture",
        mutant("i", output=["a wrong box"]): "i: failed without printing ['a wrong box']",
    }
    status, said = check(*faults)
    assert [fault for fault in faults.values() if fault not in said] == []
    assert (status, said.splitlines()[-1]) == (1, "1 of 9 mutants caught.")


@pytest.mark.parametrize("test", ["test_red", "test_skipped", "test_that_is_gone"])
def test_it_needs_a_green_baseline(check, test):
    status, said = check(mutant("any", test=test))
    assert status == 1
    assert "The baseline is not green" in said


def test_a_filter_that_picks_nothing_fails(check):
    assert check(mutant("any"), only="typo") == (1, "No mutant matches 'typo'.\n")
