"""The flocks in lay, each with its submitted days as lists, oldest first."""

from datetime import timedelta
from uuid import UUID

from cluckwork.core.inputs import Ref
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.flocks import flocks

_DAYS = """
    SELECT f.id, f.name, f.breed, f.hatch_date, f.live_birds, d.* FROM flocks f, LATERAL (
        SELECT array_agg(entry_date - CAST(:today AS date)) AS days,
               array_agg(CAST(total_eggs AS float8) / opening_birds) AS rates,
               array_agg(deaths) AS deaths, array_agg(opening_birds) AS birds,
               CAST(sum(cracked + dirty + discarded) AS float8) / NULLIF(sum(total_eggs), 0) AS lost
               {more}
        FROM (SELECT * FROM daily_entries
              WHERE farm_id = :farm AND flock_id = f.id AND status = 'submitted'
                AND entry_date BETWEEN :since AND :today AND opening_birds > 0
              ORDER BY entry_date) e) d
    WHERE f.farm_id = :farm AND f.status = 'active' AND f.live_birds > 0
      AND (CAST(:among AS uuid[]) IS NULL OR f.id = ANY(:among))
    ORDER BY f.name_key
"""


async def chosen_flocks(tx: Tx, flock: Ref | None) -> list[UUID] | None:
    """The one that was asked for, or all that the caller sees. None means every flock."""
    if flock_id := await flocks.filter_id(tx, flock):
        return [flock_id] if tx.caller.sees_flock(flock_id) else []
    return tx.caller.flock_ids


async def days_of(tx: Tx, flock: Ref | None, days: int, *, water: bool = False) -> list[Row]:
    """A row's `days` count from today, which is 0. They are null if it has none."""
    more = ", array_agg(CAST(water_litres AS float8)) AS water" if water else ""
    among = await chosen_flocks(tx, flock)
    return await tx.all(_DAYS.format(more=more), since=tx.today - timedelta(days), among=among)
