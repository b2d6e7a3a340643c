"""The released versions, and running one's story through its own code.

After a release, add its commit here with a story, and check in what that makes:

    python -m tests.upgrade.released VERSION
"""

import asyncio
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.database import empty_database, postgres_server
from tests.support.process import environment

COMMITS = {"0.1.0": "b1716df"}
KEPT = Path(__file__).with_name("releases")
ROOT = Path(__file__).parents[2]


def in_history(version):
    command = ["git", "-C", ROOT, "cat-file", "-e", f"{COMMITS[version]}^{{commit}}"]
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def unpack(version, folder):
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", COMMITS[version]])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)


def write_book(version, url, folder):
    """Fill the database through that version, and leave its calls and its backup in the folder."""
    with tempfile.TemporaryDirectory() as source:
        unpack(version, source)
        env = environment(database_url=url, data_dir=Path(source, "data"))
        env["PYTHONPATH"] = f"{source}/src:{source}"
        story = [sys.executable, "-P", KEPT / version / "story.py", url, folder]
        done = subprocess.run(story, env=env, cwd=source, capture_output=True, text=True)
        assert done.returncode == 0, f"Version {version} itself failed:\n{done.stderr}"


def calls_in(folder):
    return json.loads(gzip.decompress((folder / "calls.json.gz").read_bytes()))


async def _check_in(version, server):
    async with empty_database(server) as url:
        write_book(version, url, KEPT / version)


if __name__ == "__main__":
    with postgres_server() as postgres:
        asyncio.run(_check_in(sys.argv[1], postgres))
