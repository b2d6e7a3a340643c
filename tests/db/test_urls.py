"""Database URLs as hosting services hand them out."""

import asyncio
import ssl
import subprocess
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from cluckwork.db.backups.taking import backup
from cluckwork.db.database import Database
from cluckwork.db.local import PostgresError
from cluckwork.db.migrate import migrate
from cluckwork.db.urls import for_asyncpg
from tests.support.postgres import through_network


async def test_libpqs_own_parameters_are_accepted(database_url, farm, tmp_path):
    parameters = "channel_binding=prefer&connect_timeout=15&keepalives=1&keepalives_idle=30"
    url = f"{database_url}{'&' if '?' in database_url else '?'}{parameters}&application_name=a+b"
    await migrate(url)
    async with Database(url) as db:
        assert tuple(await db.look_up("SHOW application_name")) == ("a b",)
    await asyncio.to_thread(backup, url, tmp_path / "books.dump", tmp_path)


def test_channel_binding_asks_for_tls_and_the_timeout_is_kept():
    url = "postgresql://db/eggs?channel_binding=require&connect_timeout=3"
    assert for_asyncpg(url) == ("postgresql://db/eggs?sslmode=require", 3)


async def test_the_systems_certificates_are_trusted_for_the_right_name_only(
    database_url, tmp_path, monkeypatch
):
    certificate, key = tmp_path / "certificate", tmp_path / "key"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    names = ["-addext", "subjectAltName=DNS:localhost", "-out", certificate, "-keyout", key]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)

    async with through_network(database_url) as network:

        async def behind_tls(reader, writer):
            await reader.readexactly(8)  # The client asks whether we speak TLS.
            writer.write(b"S")
            with suppress(OSError):
                await writer.start_tls(tls)
                await network.carry(reader, writer)
            writer.close()

        async with await asyncio.start_server(behind_tls, "127.0.0.1", 0) as listener:
            parts, port = urlsplit(database_url), listener.sockets[0].getsockname()[1]
            account = parts.netloc.rpartition("@")[0]
            url = f"postgresql://{account}@localhost:{port}{parts.path}?sslrootcert=system"
            with pytest.raises(PostgresError, match="certificate"):
                await migrate(url)
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
            await migrate(f"{url}&channel_binding=require")
            with pytest.raises(PostgresError, match="mismatch"):
                await migrate(url.replace("localhost", "127.0.0.1"))
