"""Database URLs as hosting services hand them out, which is in libpq's dialect."""

import shutil
import ssl
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import asyncpg

from cluckwork.db.local.errors import PostgresError

CONNECT_SECONDS = 10

# asyncpg would send these to the server as settings, and be refused.
_ONLY_FOR_LIBPQ = frozenset(
    {
        "channel_binding",
        "connect_timeout",
        "fallback_application_name",
        "gssencmode",
        "keepalives",
        "keepalives_count",
        "keepalives_idle",
        "keepalives_interval",
        "load_balance_hosts",
        "sslcompression",
        "sslsni",
        "tcp_user_timeout",
    }
)


def for_libpq(url: str) -> str:
    """The URL with `sslrootcert=system` spelled out, since only libpq 16 and later know it."""
    parameters = _parameters(url)
    if parameters.get("sslrootcert") != "system":
        return url
    roots = ssl.get_default_verify_paths().cafile
    if roots is None:
        raise PostgresError(
            "sslrootcert=system needs this machine's certificates, and none were found. "
            "Install them (the package ca-certificates), or name a file with SSL_CERT_FILE."
        )
    # Anyone can get a certificate from a public authority, so the name in it must be checked.
    return _with(url, parameters | {"sslrootcert": roots, "sslmode": "verify-full"})


def for_asyncpg(url: str, timeout: float = CONNECT_SECONDS) -> tuple[str, float]:
    """The URL that asyncpg can take, and how long to wait for a connection."""
    parameters = _parameters(for_libpq(url))
    if parameters.get("channel_binding") == "require":
        parameters.setdefault("sslmode", "require")
    known = {name: value for name, value in parameters.items() if name not in _ONLY_FOR_LIBPQ}
    asked = int(parameters.get("connect_timeout") or 0)
    return _with(url, known), asked if asked > 0 else timeout


async def connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    try:
        # Unnamed statements leave nothing behind on a connection that a pooler shares.
        dsn, timeout = for_asyncpg(url)
        return await asyncpg.connect(dsn, timeout=timeout, statement_cache_size=0)
    except (OSError, ValueError, asyncpg.PostgresError) as error:
        if (folder := own_postgres_folder(url)) and not shutil.disk_usage(folder).free:
            raise PostgresError(
                "The data folder's disk is full. The books are safe: free some space and try again."
            ) from error
        raise PostgresError(
            f"Cannot connect to the database: {str(error) or 'no answer'}. "
            "Check CLUCKWORK_DATABASE_URL, and that Postgres is running."
        ) from error


def with_database(url: str, name: str) -> str:
    """The URL of another database on the same server."""
    parts, parameters = urlsplit(url), _parameters(url)
    parameters.pop("dbname", None)
    return _with(f"{parts.scheme}://{parts.netloc}/{name}", parameters)


def own_postgres_folder(url: str) -> Path | None:
    """Where the files are, if this is Cluckwork's own Postgres, whose socket lies among them."""
    host = Path(_parameters(url).get("host", ""))
    return host if host.is_absolute() and (host / "PG_VERSION").exists() else None


def _parameters(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))


def _with(url: str, parameters: dict[str, str]) -> str:
    return f"{url.partition('?')[0]}?{urlencode(parameters, quote_via=quote)}".removesuffix("?")
