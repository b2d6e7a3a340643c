"""A Postgres that needs no set-up, kept in a data folder and shared by all who hold it."""

from pathlib import Path

import platformdirs

from cluckwork.db.local.account import is_root
from cluckwork.db.local.errors import PostgresError
from cluckwork.db.local.holder import local_postgres

__all__ = ["PostgresError", "default_data_dir", "local_postgres"]


def default_data_dir() -> Path:
    return Path("/var/lib/cluckwork") if is_root() else platformdirs.user_data_path("cluckwork")
