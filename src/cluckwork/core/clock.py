"""The one source of the time, and of ids that sort by it."""

from datetime import UTC, date, datetime, time
from uuid import UUID
from zoneinfo import ZoneInfo

from uuid_utils.compat import uuid7 as new_id

__all__ = ["first_id_at", "first_id_on", "new_id", "now"]


def now() -> datetime:
    return datetime.now(UTC)


def first_id_at(moment: datetime) -> UUID:
    """The lowest id that can be made from this moment on. Its top 48 bits are milliseconds."""
    return UUID(int=max(0, int(moment.timestamp() * 1000)) << 80)


def first_id_on(day: date, timezone: str) -> UUID:
    return first_id_at(datetime.combine(day, time(), ZoneInfo(timezone)))
