"""The one source of the time, and of ids that sort by it."""

from datetime import UTC, datetime

from uuid_utils.compat import uuid7 as new_id

__all__ = ["new_id", "now"]


def now() -> datetime:
    return datetime.now(UTC)
