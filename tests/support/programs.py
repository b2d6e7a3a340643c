"""Programs other than Postgres that tests drive."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cluckwork.db.local.fetch import DOWNLOADER
from cluckwork.db.local.locks import locked

STORE = Path(sys.prefix, "programs")


def fetched(package, version):
    """The `bin` folder of a conda-forge package, fetched into the virtual environment once."""
    prefix, draft = STORE / f"{package}-{version}", STORE / "draft"
    STORE.mkdir(exist_ok=True)
    with locked(STORE / "fetch.lock"):
        if not prefix.exists():
            shutil.rmtree(draft, ignore_errors=True)
            spec = f"{package} {version}.*"
            subprocess.run([sys.executable, "-P", DOWNLOADER, spec, draft, prefix], check=True)
            (draft / "prefix").rename(prefix)
            shutil.rmtree(draft)
    return prefix / "bin"


def installed(*names):
    """A program that conda-forge lacks, by any of its names. Mark its tests `installed`."""
    for name in names:
        if path := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
            return path
    pytest.fail(f"This test needs {names[0]}. On Debian: apt-get install {names[0]}", pytrace=False)
