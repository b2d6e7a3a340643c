"""Fetch conda-forge's build of Postgres, once for each user and major version."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from cluckwork.db.local.account import is_root
from cluckwork.db.local.errors import PostgresError
from cluckwork.db.local.locks import locked

DOWNLOADER = Path(__file__).with_name("download.py")


def user_store() -> Path:
    if is_root():  # the unprivileged account cannot run programs under /root
        return Path("/var/lib/cluckwork-programs")
    return platformdirs.user_data_path("cluckwork-programs")


def prefixes(major: int, data_dir: Path) -> list[Path]:
    """Where a fetched build may be. The data folder serves a user who has no home to write to."""
    stores = (user_store(), data_dir.resolve() / "programs")
    return [store / f"postgresql-{major}" for store in stores]


def fetch_programs(major: int, data_dir: Path) -> Path:
    """Return the build's `bin` folder, which appears only when it is whole."""
    preferred, fallback = prefixes(major, data_dir)
    with suppress(OSError):
        _make_store(preferred.parent)
    prefix = preferred if os.access(preferred.parent, os.W_OK) else fallback
    _make_store(prefix.parent)
    with locked(prefix.parent / "fetch.lock") as lock:
        if not prefix.exists():
            print(
                f"Fetching Postgres {major} from conda-forge into {prefix}. This happens once.",
                file=sys.stderr,
            )
            _download(major, prefix, lock)
    return prefix / "bin"


def fetch_again(major: int, prefix: Path) -> None:
    """The build in `prefix` stays until the new one is whole."""
    with locked(prefix.parent / "fetch.lock") as lock:
        _download(major, prefix, lock)


def _make_store(store: Path) -> None:
    with suppress(FileExistsError):
        store.mkdir(parents=True)
        store.chmod(0o755)  # whatever the umask, the unprivileged account runs what is here


def _download(major: int, prefix: Path, lock: int) -> None:
    draft = prefix.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        # In a process of its own, so that its event loop, threads and memory end with it.
        done = subprocess.run(
            [sys.executable, "-P", DOWNLOADER, f"postgresql {major}.*", draft, prefix],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            umask=0o022,
            pass_fds=(lock,),
        )
        if done.returncode:
            cause = done.stdout.strip() or f"the download ended with status {done.returncode}"
            raise PostgresError(
                f"Could not fetch Postgres {major}: {cause}\n"
                f"Check the network and try again, or install Postgres {major} on this machine."
            )
        os.sync()  # a power cut must not leave empty programs under the final name
        if prefix.exists():
            prefix.rename(draft / "replaced")
        (draft / "prefix").rename(prefix)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
