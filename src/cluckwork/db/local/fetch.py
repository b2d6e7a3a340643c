"""Fetch conda-forge's build of Postgres, once for each user and major version."""

from pathlib import Path

import platformdirs

from cluckwork.db.local.account import is_root
from cluckwork.db.local.errors import PostgresError


def programs_dir() -> Path:
    if is_root():  # the unprivileged account cannot run programs under /root
        return Path("/var/lib/cluckwork-programs")
    return platformdirs.user_data_path("cluckwork-programs")


def prefix_of(major: int) -> Path:
    return programs_dir() / f"postgresql-{major}"


def fetch_programs(major: int) -> Path:
    raise PostgresError(f"Postgres {major} is not installed. Install it.")
