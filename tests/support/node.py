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
    with pytest.MonkeyPatch.context() as patch, (CLIENTS / "package.json").open() as manifest:
        patch.setenv("PATH", str(fetched("nodejs", "22")), prepend=os.pathsep)
        fcntl.flock(manifest, fcntl.LOCK_EX)  # Test processes that start together take turns.
        if not (CLIENTS / "node_modules").exists():
            install = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"]
            subprocess.run(install, cwd=CLIENTS, check=True, timeout=600)
        fcntl.flock(manifest, fcntl.LOCK_UN)
        yield CLIENTS
