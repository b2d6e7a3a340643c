"""How the automatic backups are going. It is kept in Postgres, since the folder may be at fault."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from cluckwork.db.database import Database

Failure = Literal["disk_full", "not_taken", "not_checked", "unsound"]

OVERDUE = timedelta(days=2)

_COLUMNS = "taken_at, checked_at, failure, failure_detail"
_STORE = f"""
    INSERT INTO backup_status (only_row, {_COLUMNS})
    VALUES (true, :taken_at, :checked_at, :failure, :failure_detail)
    ON CONFLICT (only_row) DO UPDATE
    SET ({_COLUMNS}) = (:taken_at, :checked_at, :failure, :failure_detail)
"""


@dataclass(slots=True)
class Status:
    taken_at: datetime | None = None
    checked_at: datetime | None = None
    failure: Failure | None = None
    failure_detail: str | None = None  # For the operator alone: it can name any farm.

    @property
    def overdue(self) -> bool:
        return self.taken_at is not None and datetime.now(UTC) - self.taken_at > OVERDUE


async def read(db: Database) -> Status:
    row = await db.look_up(f"SELECT {_COLUMNS} FROM backup_status")
    return Status(**row) if row else Status()


async def store(db: Database, status: Status) -> None:
    async with db.across_farms() as connection:
        await connection.execute(_STORE, **asdict(status))
