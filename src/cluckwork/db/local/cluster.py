"""The files of the local Postgres, and their making."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from cluckwork.db.local import fetch
from cluckwork.db.local.account import HAS_PROC, as_owner_of, hand_over, is_root, path_for_child
from cluckwork.db.local.errors import PostgresError
from cluckwork.db.local.locks import try_locked
from cluckwork.db.local.programs import MAJORS, find_programs

USER = DATABASE = "cluckwork"
PORT = 5432  # only part of the socket's name
SOCKET = f".s.PGSQL.{PORT}"
SERVER_PROGRAMS = ("postgres", "initdb")

# Written once into postgresql.conf, where an operator can change them.
TUNING = """
shared_buffers = 256MB
max_connections = 200
random_page_cost = 1.1
jit = off
log_checkpoints = off
"""


class Cluster:
    """Everything under `postgres/` in a data folder."""

    def __init__(self, folder: Path, new_major: int | None = None) -> None:
        self.folder = folder
        self._new_major = new_major
        self.data = folder / "data"
        self.log = folder / "postgres.log"
        self.pid_file = self.data / "postmaster.pid"
        self.holders_lock = folder / "holders.lock"  # shared by all who use the server
        self.keeper_lock = folder / "keeper.lock"  # held by the one who makes or runs it
        self.server_lock = folder / "server.lock"  # inherited by every Postgres process

    def make_folder(self) -> None:
        # Without /proc, the unprivileged account has to walk in through these two.
        mode = 0o711 if is_root() and not HAS_PROC else 0o700
        self.folder.parent.mkdir(mode, parents=True, exist_ok=True)
        self.folder.mkdir(mode, exist_ok=True)

    def prepare(self, keeper_lock: int) -> Path:
        """Make the database if there is none, and return the programs that can open it."""
        if not self.data.exists():
            return self._create(keeper_lock)
        hand_over(self.data)
        self.data.chmod(0o700)  # a copy may have lost this, and Postgres insists on it
        return self._programs([self._major()], self.data)

    def update(self) -> str:
        """Replace fetched programs with their latest minor release, and return its name."""
        with try_locked(self.holders_lock) as nobody_holds_it:
            if nobody_holds_it is None:
                raise PostgresError("Postgres is in use. Stop Cluckwork, then try again.")
            major = self._major()
            programs = self._programs([major], self.data)
            if programs.parent not in fetch.prefixes(major, self.folder.parent):
                raise PostgresError(
                    f"The books use this machine's own Postgres, in {programs}. "
                    "Update it with the machine's package manager."
                )
            fetch.fetch_again(major, programs.parent)
        return subprocess.check_output([programs / "postgres", "--version"], text=True).strip()

    def _programs(self, majors: Sequence[int], data: Path) -> Path:
        return find_programs(SERVER_PROGRAMS, majors, self.folder.parent, **as_owner_of(data))

    def _major(self) -> int:
        try:
            return int((self.data / "PG_VERSION").read_text())
        except (FileNotFoundError, ValueError):
            raise PostgresError(
                f"{self.data} has no valid PG_VERSION file, so it is not a whole database. "
                "Move it aside, then restore a backup."
            ) from None

    def _create(self, keeper_lock: int) -> Path:
        """Build the database beside its place, and move it there only when it is whole."""
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(0o700)
        try:
            hand_over(draft)
            programs = self._programs([self._new_major] if self._new_major else MAJORS, draft)
            _initialise(draft, programs, keeper_lock)
            draft.rename(self.data)
            sync(self.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return programs


def sync(path: Path) -> None:
    """Put a file, or the names in a folder, safely on disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _initialise(draft: Path, programs: Path, keeper_lock: int) -> None:
    with path_for_child(draft) as (path, descriptor):

        def run(program: str, *arguments: str, sql: str = "") -> None:
            done = subprocess.run(
                [programs / program, *arguments],
                input=sql.encode(),
                capture_output=True,
                # Should we be killed, the next start waits until this program has ended.
                pass_fds=(descriptor, keeper_lock),
                **as_owner_of(draft),
            )
            if done.returncode:
                raise PostgresError(
                    f"Could not make a database in {draft.parent}. Fix what {program} reports, or "
                    f"choose another data folder:\n{done.stderr.decode(errors='replace').strip()}"
                )

        # Trust is safe: the only way in is a socket inside this private folder.
        options = ("--auth-local=trust", "--auth-host=reject", "--encoding=UTF8", "--locale=C")
        run("initdb", "-D", path, "-U", USER, *options)
        single_user = ("--single", "-D", path, "-c", "exit_on_error=on", "postgres")
        run("postgres", *single_user, sql=f"CREATE DATABASE {DATABASE}\n")
    with (draft / "postgresql.conf").open("a") as settings:
        settings.write(TUNING)
    sync(draft / "postgresql.conf")
