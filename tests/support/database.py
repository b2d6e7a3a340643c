"""A real Postgres for the tests, and empty databases on it."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg

from cluckwork.db.local import local_postgres


@contextmanager
def postgres_server():
    """The URL of the configured server, else of a container, else of our own launcher's."""
    if url := os.environ.get("CLUCKWORK_TEST_DATABASE_URL"):
        yield url
    elif _docker_answers():
        from testcontainers.community.postgres import PostgresContainer

        image = os.environ.get("CLUCKWORK_TEST_POSTGRES_IMAGE", "postgres:18")
        with PostgresContainer(image, driver=None) as container:
            yield container.get_connection_url()
    else:
        with tempfile.TemporaryDirectory(prefix="cluckwork-test-") as folder:
            Path(folder).chmod(0o755)  # As root, Postgres runs as a user who must reach it.
            with local_postgres(Path(folder)) as url:
                yield url


def _docker_answers():
    if not shutil.which("docker"):
        return False
    return subprocess.run(["docker", "info"], capture_output=True, timeout=30).returncode == 0


@asynccontextmanager
async def empty_database(server_url):
    name = f"cluckwork_test_{secrets.token_hex(6)}"
    await _administer(server_url, f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
    parts = urlsplit(server_url)
    try:
        yield f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}".removesuffix("?")
    finally:
        await _administer(server_url, f"DROP DATABASE {name} WITH (FORCE)")


async def _administer(server_url, statement):
    connection = await asyncpg.connect(server_url)
    try:
        await connection.execute(statement)
    finally:
        await connection.close()
