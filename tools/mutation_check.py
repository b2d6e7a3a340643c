"""Plant each fault of tools/mutants/*.toml in a scratch copy, and see the test that it names fail.

MUTANT_FILTER, a regular expression, picks mutants by `<file name>/<mutant name>`.
"""

import argparse
import importlib
import multiprocessing
import os
import re
import shutil
import signal
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Queue
from xml.etree import ElementTree

import pytest

NOT_COPIED = (".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "node_modules")
# Each run forks from a process that has loaded these, and nothing of the project.
LIBRARIES = [
    *("alembic.command", "asyncpg", "fastapi", "httpx2", "jinja2", "limits", "mcp.server"),
    *("playwright.async_api", "pytest", "sqlalchemy.ext.asyncio", "structlog", "uvicorn"),
]
PYTEST = ["--disable-plugin-autoload", "-p", "pytest_asyncio.plugin"]
BROKEN_IMPORT = 70
SECONDS_A_TEST = 180

processes = multiprocessing.get_context("forkserver")


@dataclass
class Edit:
    file: str
    old: str
    new: str


@dataclass
class Mutant:
    name: str
    test: str
    edit: list[Edit]
    output: tuple[str, ...] = ()  # What the failure must print.


@dataclass
class Run:
    exit_code: int | None  # None when it ran out of time.
    outcomes: set[str]
    output: str


def read_mutants(project: Path, pattern: str) -> list[Mutant]:
    mutants = []
    for path in sorted(project.glob("tools/mutants/*.toml")):
        for fields in tomllib.loads(path.read_text())["mutant"]:
            edits = [Edit(**edit) for edit in fields["edit"]]
            name = f"{path.stem}/{fields['name']}"
            mutants.append(Mutant(**fields | {"name": name, "edit": edits}))
    return [mutant for mutant in mutants if re.search(pattern, mutant.name)]


def mutated_files(copy: Path, mutant: Mutant) -> dict[Path, str]:
    texts: dict[Path, str] = {}
    for edit in mutant.edit:
        path = (copy / edit.file).resolve()
        if not (path.is_relative_to(copy) and path.is_file()):
            raise LookupError(f"does not apply: the project has no file {edit.file}")
        text = texts.get(path) or path.read_text()
        if (count := text.count(edit.old)) != 1:
            raise LookupError(f"does not apply: {edit.file} has {edit.old!r} {count} times")
        texts[path] = text.replace(edit.old, edit.new)
    return texts


@contextmanager
def planted(texts: dict[Path, str]):
    originals = {path: path.read_text() for path in texts}
    try:
        write(texts)
        yield
    finally:
        write(originals)


def write(texts: dict[Path, str]) -> None:
    for path, text in texts.items():
        path.write_text(text)
        # Bytecode passes for fresh when the source has the same size and the same second.
        for stale in path.parent.glob(f"__pycache__/{path.stem}.*"):
            stale.unlink()


def run_tests(copy: Path, tests: list[str], edited: list[Path], options: list[str]) -> Run:
    log, report = copy.with_suffix(".log"), copy.with_suffix(".xml")
    report.unlink(missing_ok=True)
    arguments = [*PYTEST, *options, f"--junitxml={report}", *tests]
    child = processes.Process(target=in_the_copy, args=(copy, edited, arguments, log))
    child.start()
    try:
        child.join(SECONDS_A_TEST * len(tests))
        exit_code = child.exitcode
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.join()
    cases = ElementTree.parse(report).iter("testcase") if report.exists() else ()
    outcomes = {outcome_of(case) for case in cases}
    return Run(exit_code, outcomes, log.read_text(errors="replace"))


def outcome_of(case: ElementTree.Element) -> str:
    for outcome in ("failure", "error", "skipped"):
        if (found := case.find(outcome)) is not None:
            broken = re.match("ImportError|ModuleNotFoundError|NameError", found.get("message", ""))
            return "error" if broken else outcome
    return "passed"


def in_the_copy(copy: Path, edited: list[Path], arguments: list[str], log: Path) -> None:
    os.setsid()
    with log.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.chdir(copy)
    # Ahead of the editable install, here and in any process that a test starts.
    source = copy / "src"
    sys.path[:0] = [str(source), str(copy)]
    os.environ["PYTHONPATH"] = str(source)
    for path in edited:
        if path.suffix == ".py" and path.is_relative_to(source):
            name = ".".join(path.relative_to(source).with_suffix("").parts)
            try:
                module = importlib.import_module(name.removesuffix(".__init__"))
                assert Path(module.__file__).samefile(path), f"{name} came from {module.__file__}"
            except Exception as error:
                print(repr(error))
                sys.exit(BROKEN_IMPORT)
    sys.exit(int(pytest.main(arguments)))


def fault_in(mutant: Mutant, run: Run) -> str | None:
    """Why the run does not count as catching the mutant."""
    if run.exit_code is None:
        return "ran out of time"
    if run.exit_code == 0:
        return "survived"
    if run.exit_code != 1 or "failure" not in run.outcomes:
        return "broke an import or a fixture, so its test checked nothing"
    if missing := [text for text in mutant.output if text not in run.output]:
        return f"failed without printing {missing}"
    return None


def check(mutants: list[Mutant], copies: list[Path]) -> bool:
    idle: Queue[Path] = Queue()
    for copy in copies:
        idle.put(copy)

    def baseline(copy: Path, tests: list[str]) -> bool:
        run = run_tests(copy, tests, [], ["-q", "-ra"])
        green = run.exit_code == 0 and run.outcomes == {"passed"}
        if not green:
            print(f"{run.output}\nThe baseline is not green: with no mutant, every test must pass.")
        return green

    def caught(mutant: Mutant) -> bool:
        copy = idle.get()
        try:
            texts = mutated_files(copy, mutant)
            with planted(texts):
                run = run_tests(copy, [mutant.test], list(texts), ["-x", "-vv", "--tb=line"])
            fault = fault_in(mutant, run)
            said = f"FAILED {mutant.name}: {fault}\n{run.output[-2000:]}"
        except LookupError as error:
            fault, said = str(error), f"FAILED {mutant.name}: {error}"
        finally:
            idle.put(copy)
        print(said if fault else f"caught {mutant.name}", flush=True)
        return not fault

    tests = sorted({mutant.test for mutant in mutants})
    shares = [share for at in range(len(copies)) if (share := tests[at :: len(copies)])]
    with ThreadPoolExecutor(len(copies)) as pool:
        if not all(list(pool.map(baseline, copies, shares))):
            return False
        count = sum(pool.map(caught, mutants))
    print(f"{count} of {len(mutants)} mutants caught.")
    return count == len(mutants)


def scratch_copies(project: Path, folder: Path, count: int) -> list[Path]:
    copies = [folder / f"copy-{number}" for number in range(count)]
    shutil.copytree(project, copies[0], symlinks=True, ignore=shutil.ignore_patterns(*NOT_COPIED))
    for packages in project.glob("tests/*/node_modules"):
        (copies[0] / packages.relative_to(project)).symlink_to(packages)
    for copy in copies[1:]:
        shutil.copytree(copies[0], copy, symlinks=True)
    return copies


def main() -> int:
    # Not at the top, which each run imports before it has chosen its copy of the project.
    sys.path.append(str(Path(__file__).parents[1]))
    from tests.support.database import postgres_server

    sys.path.pop()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="how many mutants to try at a time")
    jobs = max(1, parser.parse_args().jobs)
    pattern = os.environ.get("MUTANT_FILTER", "")
    if not (mutants := read_mutants(Path.cwd(), pattern)):
        print(f"No mutant matches {pattern!r}.")
        return 1
    with tempfile.TemporaryDirectory(prefix="mutants-") as folder, postgres_server() as url:
        os.environ["CLUCKWORK_TEST_DATABASE_URL"] = url
        processes.set_forkserver_preload(LIBRARIES)
        return 0 if check(mutants, scratch_copies(Path.cwd(), Path(folder).resolve(), jobs)) else 1


if __name__ == "__main__":
    sys.exit(main())
