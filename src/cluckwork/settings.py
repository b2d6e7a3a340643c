"""Settings, read from CLUCKWORK_* environment variables."""

import ipaddress
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import limits
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from cluckwork.db.database import DEFAULT_POOL_SIZE
from cluckwork.db.local import default_data_dir, local_postgres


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

    @field_validator("database_url")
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
            with local_postgres(self.data_dir) as url:
                yield url


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
