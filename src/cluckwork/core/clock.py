"""The one source of the time, and of ids that sort by it."""

from datetime import UTC, datetime
from uuid import UUID

from uuid_utils.compat import uuid7 as new_id

__all__ = ["first_id_at", "new_id", "now"]


def now() -> datetime:
    return datetime.now(UTC)


def first_id_at(moment: datetime) -> UUID:
    """The lowest id that can be made from this moment on. Its top 48 bits are milliseconds."""
    return UUID(int=max(0, int(moment.timestamp() * 1000)) << 80)
