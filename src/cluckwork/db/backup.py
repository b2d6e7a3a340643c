"""Back up and restore the whole database with Postgres's own programs, even while serving."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import IO

from cluckwork.db.local import PostgresError
from cluckwork.db.local.archive import Archive, NotABackupError
from cluckwork.db.local.clients import PSQL_OPTIONS, Server, failed, find_clients, run
from cluckwork.db.local.cluster import sync


def backup(url: str, file: Path, data_dir: Path) -> None:
    """Write one snapshot of the database to `file`, which changes only once that is whole."""
    server = Server(url)
    pg_dump = find_clients(server.major(data_dir), data_dir) / "pg_dump"
    try:
        with _replacing(file) as draft, draft.open("wb") as output:
            run(
                [pg_dump, *server.options, "--format=custom", "--schema=public"],
                "The backup failed, and no file was changed. Fix what pg_dump reports:",
                env=server.env,
                stdout=output,
            )
            Archive(draft, data_dir)  # the wrong database must not replace a good backup
    except NotABackupError:
        raise PostgresError(
            "The database has no Cluckwork tables, so there is nothing to back up. "
            "Check the data folder or the database's URL."
        ) from None
    except OSError as error:
        raise PostgresError(
            f"Cannot write {file}: {error.strerror}. Name a file in a folder that you can write to."
        ) from error


def restore(url: str, file: Path, data_dir: Path, *, overwrite: bool) -> None:
    """Make the database's public schema equal the backup, in one transaction."""
    try:
        archive = Archive(file, data_dir)
    except OSError as error:
        raise PostgresError(f"Cannot read {file}: {error.strerror}. Check its path.") from error
    tables = " ".join(archive.tables)
    with _transaction(Server(url), archive.programs, f"--set=tables={tables}") as sql:
        sql.write(f"SET LOCAL cluckwork.overwrite = {overwrite};\n".encode())
        sql.write(b"SET LOCAL cluckwork.backup_tables = :'tables';\n")
        sql.write((files("cluckwork.db.local") / "make_room.sql").read_bytes())
        archive.write_contents(sql)
        archive.write_grants(sql)
        sql.write(b"SET client_min_messages = error; ANALYZE;\n")


@contextmanager
def _replacing(file: Path) -> Iterator[Path]:
    """Yield a private draft that takes the place of `file` if the block succeeds."""
    file = file.resolve()
    if file.exists() and not file.is_file():
        raise PostgresError(f"{file} is a folder or a device. Name a file to write the backup to.")
    with tempfile.TemporaryDirectory(prefix=".cluckwork-backup-", dir=file.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        yield draft
        sync(draft)
        draft.replace(file)
    sync(file.parent)


@contextmanager
def _transaction(server: Server, programs: Path, *options: str) -> Iterator[IO[bytes]]:
    """Yield a pipe for SQL that is committed only if all of it is written and succeeds.

    psql's own --single-transaction would commit a script that was cut short.
    """
    with tempfile.TemporaryFile() as complaint:
        psql = subprocess.Popen(
            [programs / "psql", *server.options, *PSQL_OPTIONS, "--set=VERBOSITY=terse", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=complaint,
            env=server.env,
        )
        assert psql.stdin is not None
        try:
            with suppress(BrokenPipeError), psql.stdin as sql:  # psql quits at the first error
                sql.write(b"BEGIN ISOLATION LEVEL READ COMMITTED;\n")
                yield sql
                sql.write(b"COMMIT;\n")
        finally:
            psql.wait()
        if psql.returncode:
            complaint.seek(0)
            raise failed("Nothing was restored.", complaint.read())
