"""Settings, read from CLUCKWORK_* environment variables."""

import ipaddress
import re
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import parseaddr
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

import limits
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from cluckwork.db.database import DEFAULT_POOL_SIZE, is_pooled
from cluckwork.db.local import PostgresError, default_data_dir, local_postgres
from cluckwork.db.local.programs import MAJORS
from cluckwork.db.site import Site

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CLUCKWORK_", env_ignore_empty=True)

    data_dir: Path = Field(
        default_factory=default_data_dir,
        description="Where Cluckwork keeps its own Postgres when no database URL is set.",
    )
    database_url: str | None = Field(
        None,
        description="A `postgresql://` URL. Its user must own the database or be a superuser.",
    )
    postgres_version: int | None = Field(
        None,
        ge=min(MAJORS),
        le=max(MAJORS),
        description="The major version of Postgres for a new data folder, which is fetched if the "
        "machine lacks it. Without it, one that the machine has is used.",
    )
    automatic_backups: bool = Field(True, description="Whether `serve` takes a backup every day.")
    backup_dir: Path | None = Field(
        None,
        description="Where automatic backups are kept. It is best on another disk. "
        "Without it they are in `backups/` under the data folder.",
    )
    backup_database_url: str | None = Field(
        None, description="A direct URL for backups, when the database URL is a pooler's."
    )
    smtp_url: str | None = Field(
        None,
        description="The mail server: `smtp://user:password@host:587` (STARTTLS) or "
        "`smtps://user:password@host:465`. Without it no mail is sent.",
    )
    mail_from: str | None = Field(
        None,
        description="The address that mail comes from. Without it, the mail server's user name "
        "if that is an address, or else `cluckwork@` the public host.",
    )
    public_url: str | None = Field(
        None,
        description="The address that people and assistants use, such as `https://farm.example`. "
        "Needed to serve beyond loopback.",
    )
    trusted_proxies: str = Field(
        "127.0.0.1,::1",
        description="Addresses or networks, with commas between, whose `X-Forwarded-For` header "
        "is believed.",
    )
    allowed_origins: str = Field(
        "",
        description="Origins, with commas between, whose web pages may call `/mcp`, such as "
        "`https://assistant.example`. A token is still needed.",
    )
    client_documents: bool = Field(
        True,
        description="Whether an app may use a URL as its client id. Switch it off if this server "
        "cannot fetch the app's document, and apps register instead.",
    )
    rate_limit: str = Field("1200/minute", description="Calls allowed for each token.")
    rate_limit_url: str | None = Field(
        None,
        description="A `redis://` URL through which workers and machines share rate limits. "
        "Without it each worker counts alone.",
    )
    pool_size: int = Field(
        DEFAULT_POOL_SIZE, ge=2, description="Database connections for each worker."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="`info` logs one line for each request."
    )
    metrics_token: str | None = Field(
        None, description="The bearer token for `/metrics`, which is not served without one."
    )

    @field_validator("database_url", "backup_database_url")
    @classmethod
    def _postgres_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        scheme, _, rest = url.partition("://")
        if scheme not in ("postgres", "postgresql", "postgresql+asyncpg"):
            raise ValueError("must start with postgresql://")
        return f"postgresql://{rest}"

    @field_validator("public_url")
    @classmethod
    def _safe_origin(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.lower().rstrip("/"))
        if not parts.hostname or parts.path or parts.query or parts.fragment or parts.username:
            raise ValueError("must be a scheme and a host with no path, like https://farm.example")
        if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(parts.hostname)):
            raise ValueError("must use https unless its host is a loopback one")
        default_port = ":443" if parts.scheme == "https" else ":80"
        return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"

    @field_validator("allowed_origins")
    @classmethod
    def _origins(cls, text: str) -> str:
        origins = [each.strip().lower().rstrip("/") for each in text.split(",") if each.strip()]
        if not all(_ORIGIN.fullmatch(origin) for origin in origins):
            raise ValueError("must be origins like https://assistant.example, with no path or *")
        return ",".join(origins)

    @field_validator("smtp_url")
    @classmethod
    def _mail_server(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("smtp", "smtps") or not parts.hostname or parts.port == 0:
                raise ValueError("must be like smtp://user:password@mail.example:587")
        return url

    @field_validator("mail_from")
    @classmethod
    def _mail_address(cls, sender: str | None) -> str | None:
        if sender is not None and not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(sender)[1]):
            raise ValueError("must be an address like books@farm.example")
        return sender

    @field_validator("rate_limit")
    @classmethod
    def _parsable_rate(cls, rate: str) -> str:
        try:
            limits.parse(rate)
        except ValueError:
            raise ValueError("must be a rate like 1200/minute") from None
        return rate

    @field_validator("rate_limit_url")
    @classmethod
    def _redis_url(cls, url: str | None) -> str | None:
        if url and not url.startswith(("redis://", "rediss://", "redis+unix://")):
            raise ValueError("must start with redis://, rediss:// or redis+unix://")
        return url

    @contextmanager
    def database(self) -> Iterator[str]:
        """The URL of the configured database, or of our own Postgres, kept running meanwhile."""
        if self.database_url:
            yield self.database_url
        else:
            with local_postgres(self.data_dir, self.postgres_version) as url:
                yield url

    async def direct_url(self, url: str) -> str:
        """The URL for pg_dump, whose settings would stay on a connection that a pooler shares."""
        if self.backup_database_url:
            return self.backup_database_url
        if await is_pooled(url):
            raise PostgresError(
                "A backup cannot be taken through a pooler such as PgBouncer. "
                "Set CLUCKWORK_BACKUP_DATABASE_URL to the URL of Postgres itself."
            )
        return url

    @property
    def backups(self) -> Path:
        return self.backup_dir or self.data_dir / "backups"

    @property
    def demo_dir(self) -> Path:
        return self.data_dir / "demo"

    def site(self) -> Site:
        public_url = self.public_url or Site().public_url
        mail_user = unquote(urlsplit(self.smtp_url or "").username or "")
        host = urlsplit(public_url).hostname or ""
        own_address = f"cluckwork@{'localhost' if is_loopback(host) else host}"
        return Site(
            public_url=public_url,
            smtp_url=self.smtp_url,
            mail_from=self.mail_from or (mail_user if "@" in mail_user else own_address),
            backup_dir=self.backups if self.automatic_backups else None,
        )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
