"""What needs the caller today. The tool and the first page both show these notices."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import date, timedelta

from cluckwork.core import clock, own_corrections
from cluckwork.core.access import ADMIN_ONLY, OWNER_ONLY
from cluckwork.core.context import Context
from cluckwork.core.discovery import SERVICE_PACKAGES, declared
from cluckwork.core.messages import Choice, msg
from cluckwork.core.notices import Notice, Watch, short
from cluckwork.core.transaction import Tx, transaction
from cluckwork.db.backups import status as backups
from cluckwork.db.database import READ
from cluckwork.oversight.kinds import KINDS

MAX_BYTES = 3800
MAX_CORRECTIONS = 10
_BYTES_AROUND_A_NOTICE = 60

_CORRECTIONS = f"""
    SELECT user_name, action, kind, record_id, count(*) OVER () FROM audit_events
    WHERE farm_id = :farm AND after ? '{own_corrections.MARK}' AND id >= :since
      AND kind = ANY(:kinds)
    ORDER BY id DESC LIMIT {MAX_CORRECTIONS}
"""
_BACKUP_FAILURES = {
    "disk_full": msg("The backup failed: the server's disk is full."),
    "not_taken": msg("The last backup failed."),
    "not_checked": msg("The last backup could not be restored for its check."),
    "unsound": msg("The last backup's check found figures that differ from the records."),
    None: msg("There has been no backup for two days."),
}


@dataclass(slots=True)
class Attention:
    topic: str
    message: str
    urgent: bool


@dataclass(slots=True)
class Briefing:
    today: date
    needs_attention: list[Attention]
    left_out: int  # The least urgent, when there are too many to tell.


async def notices(ctx: Context) -> list[Notice]:
    """The urgent ones first."""
    found = await _failed_backup(ctx) if ctx.caller.may(OWNER_ONLY) else []
    async with transaction(ctx, READ) as tx:
        for watch in _WATCHES:
            if ctx.caller.may(watch.policy) and ctx.caller.holds(watch.scope):
                found += [notice async for notice in watch.find(tx)]
    return sorted(found, key=lambda notice: not notice.urgent)


async def read(ctx: Context) -> Briefing:
    found, told, room = await notices(ctx), [], MAX_BYTES
    for notice in found:
        message = str(notice.text)
        room -= len(message.encode()) + _BYTES_AROUND_A_NOTICE
        if room >= 0:
            told.append(Attention(notice.topic, message, notice.urgent))
    return Briefing(ctx.farm.today(), told, len(found) - len(told))


async def _failed_backup(ctx: Context) -> list[Notice]:
    status = await backups.read(ctx.db)
    if ctx.db.site.backup_dir is None or not (status.failure or status.overdue):
        return []
    text = msg(
        "{failure} Run `cluckwork backups` on the server to learn more.",
        failure=_BACKUP_FAILURES[status.failure],
    )
    return [Notice("backup_failed", text, "/settings", urgent=True)]


async def _own_corrections(tx: Tx) -> AsyncIterator[Notice]:
    """Since yesterday began, so that an evening's change is still seen in the morning."""
    since = clock.first_id_on(tx.today - timedelta(1), tx.farm.timezone)
    events = await tx.all(_CORRECTIONS, since=since, kinds=list(KINDS))
    for user, action, name, id, _ in events:
        kind = KINDS[name]
        text = msg(
            "{user} {changed} their own {noun}: {record}.",
            user=short(user),
            changed=Choice(action),
            noun=kind.noun,
            record=kind.title(await kind.read(tx, id)),
        )
        yield Notice("own_correction", text, f"{kind.page_path}/{id}")
    if events and (more := events[0][4] - len(events)):
        text = msg("Staff made {count} more corrections of their own.", count=more)
        yield Notice("own_correction", text, "/activity")


_WATCHES = [*declared(Watch, *SERVICE_PACKAGES), Watch(_own_corrections, ADMIN_ONLY)]
