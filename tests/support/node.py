"""Node, and the packages that tests/clients/package.json lists."""

import fcntl
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.programs import fetched

CLIENTS = Path(__file__).parents[1] / "clients"


@pytest.fixture(scope="session")
def node_clients():
    """The folder of package.json, with its packages installed and Node 22 first on PATH."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(fetched("nodejs", "22")), prepend=os.pathsep)
        yield npm_install(CLIENTS)


def npm_install(folder):
    """Install the folder's packages, unless they were installed from this very package.json."""
    installed_from = folder / "node_modules/.manifest"
    with (folder / "package.json").open() as manifest:
        fcntl.flock(manifest, fcntl.LOCK_EX)  # Test processes that start together take turns.
        wanted = manifest.read()
        if not installed_from.exists() or installed_from.read_text() != wanted:
            install = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"]
            subprocess.run(install, cwd=folder, check=True, timeout=900)
            installed_from.write_text(wanted)
    return folder
