"""Back up the whole database with pg_dump, even while serving."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cluckwork.db.backups.archive import Archive, NotABackupError
from cluckwork.db.local import PostgresError
from cluckwork.db.local.clients import Server, find_clients, run
from cluckwork.db.local.cluster import sync

_DRAFT = ".cluckwork-backup-"
_NO_BOOKS = (
    "The database has no {}, so there is nothing to back up. "
    "Check the data folder or the database's URL."
)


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
            # The wrong database must not replace a good backup.
            if not Archive(draft, data_dir).rows("farms"):
                raise PostgresError(_NO_BOOKS.format("farms"))
    except NotABackupError:
        raise PostgresError(_NO_BOOKS.format("Cluckwork tables")) from None
    except OSError as error:
        raise PostgresError(
            f"Cannot write {file}: {error.strerror}. Name a file in a folder that you can write to."
        ) from error


@contextmanager
def _replacing(file: Path) -> Iterator[Path]:
    """Yield a private draft that takes the place of `file` if the block succeeds."""
    file = file.resolve()
    if file.exists() and not file.is_file():
        raise PostgresError(f"{file} is a folder or a device. Name a file to write the backup to.")
    with _draft_folder(file.parent) as folder:
        draft = folder / "draft"
        draft.touch(0o600)
        yield draft
        sync(draft)
        draft.replace(file)
    sync(file.parent)


@contextmanager
def _draft_folder(parent: Path) -> Iterator[Path]:
    """A draft's folder is locked while its backup runs, so a free one is a killed backup's."""
    with ExitStack() as stack:
        with _locking(parent, fcntl.LOCK_EX):  # Or another could sweep ours before we lock it.
            for other in parent.glob(f"{_DRAFT}*"):
                with suppress(OSError), _locking(other, fcntl.LOCK_EX | fcntl.LOCK_NB) as abandoned:
                    if abandoned:
                        shutil.rmtree(other)
            made = stack.enter_context(tempfile.TemporaryDirectory(prefix=_DRAFT, dir=parent))
            stack.enter_context(_locking(Path(made), fcntl.LOCK_EX))
        yield Path(made)


@contextmanager
def _locking(folder: Path, mode: int) -> Iterator[bool]:
    """Yields whether the lock was taken. Some network drives cannot lock a folder at all."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        taken = False
        with suppress(OSError):
            fcntl.flock(descriptor, mode)
            taken = True
        yield taken
    finally:
        os.close(descriptor)
