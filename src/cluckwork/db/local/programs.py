"""Find a folder of Postgres programs of the right major version."""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cluckwork.db.local import fetch
from cluckwork.db.local.errors import PostgresError

MAJORS = (18, 17, 16, 15)
LAYOUTS = (
    "/usr/lib/postgresql/{major}/bin",  # Debian, Ubuntu
    "/usr/pgsql-{major}/bin",  # RHEL, Fedora
    "/opt/homebrew/opt/postgresql@{major}/bin",
    "/usr/local/opt/postgresql@{major}/bin",
    "/home/linuxbrew/.linuxbrew/opt/postgresql@{major}/bin",
    "/Applications/Postgres.app/Contents/Versions/{major}/bin",
)


def find_programs(
    names: Sequence[str], majors: Sequence[int], data_dir: Path, **run_as: Any
) -> Path:
    """Return a folder with the named programs in one of `majors`, else fetch the first of those.

    `run_as` holds the `subprocess` arguments that they will run with: programs which that
    account cannot run are passed over.
    """

    def fits(folder: Path) -> bool:
        complete = all(os.access(folder / name, os.X_OK) for name in names)
        return complete and _major_of(folder / names[0], run_as) in majors

    for folder in _folders(names[0], majors, data_dir):
        if fits(folder):
            return folder
    fetched = fetch.fetch_programs(majors[0], data_dir)
    if not fits(fetched):
        raise PostgresError(
            f"The Postgres programs in {fetched} do not run. Delete {fetched.parent} to fetch "
            f"them again, or install Postgres {majors[0]} on this machine."
        )
    return fetched


def _folders(name: str, majors: Sequence[int], data_dir: Path) -> Iterator[Path]:
    for major in majors:
        yield from (Path(layout.format(major=major)) for layout in LAYOUTS)
    for entry in os.get_exec_path():
        yield Path(os.path.realpath(Path(entry, name))).parent
    for major in majors:
        yield from (prefix / "bin" for prefix in fetch.prefixes(major, data_dir))


def _major_of(program: Path, run_as: dict[str, Any]) -> int | None:
    try:
        printed = subprocess.run([program, "--version"], capture_output=True, **run_as).stdout
    except OSError:
        return None
    version = re.search(rb"\(PostgreSQL\) (\d+)", printed)
    return int(version[1]) if version else None
