"""Run Postgres's client programs against any server, with no password on a command line."""

import os
import subprocess
from pathlib import Path
from typing import IO
from urllib.parse import unquote, unquote_plus, urlsplit

from cluckwork.db.local.errors import PostgresError
from cluckwork.db.local.programs import MAJORS, find_programs
from cluckwork.db.urls import for_libpq

CLIENT_PROGRAMS = ("pg_dump", "pg_restore", "psql")
PSQL_OPTIONS = ("--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1")


def find_clients(oldest_major: int, data_dir: Path) -> Path:
    """Return client programs of that version, or else the nearest newer ones."""
    majors = range(oldest_major, max(oldest_major, *MAJORS) + 1)
    return find_programs(CLIENT_PROGRAMS, majors, data_dir)


def run(
    command: list[str | Path],
    failure: str,
    *,
    env: dict[str, str] | None = None,
    stdout: IO[bytes] | int = subprocess.PIPE,
) -> bytes:
    """Return what the command prints, or raise `failure` followed by its complaint."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE, env=env
    )
    if done.returncode:
        raise failed(failure, done.stderr)
    return done.stdout


def failed(failure: str, complaint: bytes) -> PostgresError:
    return PostgresError(f"{failure}\n{complaint.decode(errors='replace').strip()}")


class Server:
    """The options and the environment that connect a client program to a URL."""

    def __init__(self, url: str) -> None:
        public_url, password = split_password(for_libpq(url))
        self.options = ("--no-password", f"--dbname={public_url}")
        self.env = dict(os.environ)
        if password is not None:
            self.env["PGPASSWORD"] = password

    def major(self, data_dir: Path) -> int:
        psql = find_programs(CLIENT_PROGRAMS, MAJORS, data_dir) / "psql"
        number = run(
            [psql, *self.options, *PSQL_OPTIONS, "--tuples-only", "-c", "SHOW server_version_num"],
            "Could not reach the database. Check that it is running and that its URL is right:",
            env=self.env,
        )
        return int(number) // 10_000


def split_password(url: str) -> tuple[str, str | None]:
    """Return the URL as libpq spells it but with no password, and the password."""
    parts = urlsplit(url)
    credentials, _, hosts = parts.netloc.rpartition("@")
    user, _, quoted_password = credentials.partition(":")
    password = unquote(quoted_password) or None
    kept = []
    for parameter in filter(None, parts.query.split("&")):
        name, _, value = parameter.partition("=")
        if name == "password":
            password = password or unquote_plus(value)
        elif name == "sslpassword":
            raise PostgresError(
                "The URL's sslpassword would show on a command line. Move it into a connection "
                "service file (~/.pg_service.conf), and name that with `service=` in the URL."
            )
        else:
            kept.append(parameter.replace("+", "%20"))  # asyncpg reads a space; libpq would not
    authority = f"{user}@{hosts}" if user else hosts
    return f"postgresql://{authority}{parts.path}?{'&'.join(kept)}".rstrip("?"), password
