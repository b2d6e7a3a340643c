"""The Node packages that tests/clients/package.json lists."""

import fcntl
import subprocess
from pathlib import Path

import pytest

CLIENTS = Path(__file__).parents[1] / "clients"


@pytest.fixture(scope="session")
def node_clients():
    """The folder of package.json, with its packages installed."""
    with (CLIENTS / "package.json").open() as manifest:
        fcntl.flock(manifest, fcntl.LOCK_EX)  # Test processes that start together take turns.
        if not (CLIENTS / "node_modules").exists():
            install = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"]
            subprocess.run(install, cwd=CLIENTS, check=True, timeout=600)
    return CLIENTS
