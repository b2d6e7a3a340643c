"""The folder of automatic backups: what its files are called, and which of them are kept."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

DAYS_KEPT, WEEKS_KEPT, MONTHS_KEPT = 7, 5, 12

AUTOMATIC = "cluckwork-%Y-%m-%dT%H%M%SZ.dump"
BEFORE_RESTORE = "before-restore-%Y-%m-%dT%H%M%S.%fZ.dump"

_PERIODS: dict[Callable[[datetime], Hashable], int] = {
    lambda moment: moment.date(): DAYS_KEPT,
    lambda moment: moment.isocalendar()[:2]: WEEKS_KEPT,
    lambda moment: (moment.year, moment.month): MONTHS_KEPT,
}


@dataclass(frozen=True, slots=True)
class Saved:
    file: Path
    taken_at: datetime


def listed(folder: Path, naming: str = AUTOMATIC) -> list[Saved]:
    """Newest first. A file of any other name is somebody else's."""
    found = []
    with suppress(OSError):
        for file in folder.iterdir():
            with suppress(ValueError):
                found.append(Saved(file, datetime.strptime(file.name, naming).replace(tzinfo=UTC)))
    return sorted(found, key=lambda saved: saved.taken_at, reverse=True)


def new_file(folder: Path, moment: datetime, naming: str = AUTOMATIC) -> Path:
    folder.parent.mkdir(0o700, parents=True, exist_ok=True)
    folder.mkdir(0o700, exist_ok=True)
    return folder / moment.astimezone(UTC).strftime(naming)


def prune(folder: Path) -> None:
    """Keep the last backup of each recent period that has one, so a long pause removes nothing."""
    backups, kept = listed(folder), set()
    for period_of, count in _PERIODS.items():
        last_of_each: dict[Hashable, Saved] = {}
        for saved in backups:
            last_of_each.setdefault(period_of(saved.taken_at), saved)
        kept.update(list(last_of_each.values())[:count])
    for saved in set(backups) - kept:
        saved.file.unlink(missing_ok=True)
