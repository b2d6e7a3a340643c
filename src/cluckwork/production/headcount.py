"""Keeping a flock's live birds, and each entry's opening birds, true as its records change."""

from datetime import date

from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import MAX_COUNT
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

# Works back from today's count, so recording today reads one day however old the flock is.
_REOPEN = """
    WITH changes AS (
        SELECT entry_date AS day, -deaths AS change FROM daily_entries
        WHERE farm_id = :farm AND flock_id = :flock AND entry_date >= :since
          AND status = 'submitted'
        UNION ALL
        SELECT entry_date - 1, birds_adjusted FROM daily_entries
        WHERE farm_id = :farm AND flock_id = :flock AND entry_date > :since
          AND status = 'submitted' AND birds_adjusted <> 0
        UNION ALL
        SELECT movement_date, change FROM bird_movements
        WHERE farm_id = :farm AND flock_id = :flock AND movement_date >= :since),
    days AS (
        SELECT day, sum(change) AS change,
               CAST(:live AS bigint) - sum(sum(change)) OVER (ORDER BY day DESC) AS opening
        FROM changes GROUP BY day),
    reopened AS (
        UPDATE daily_entries e SET opening_birds = d.opening FROM days d
        WHERE e.farm_id = :farm AND e.flock_id = :flock AND e.entry_date >= :since
          AND e.entry_date = d.day AND e.status = 'submitted'
          AND e.opening_birds IS DISTINCT FROM d.opening)
    SELECT day, opening + change AS closing FROM days WHERE opening + change < 0
    ORDER BY day LIMIT 1
"""
# Every change to any flock's birds, for a reader of the whole book.
CHANGES = """
    SELECT flock_id, entry_date AS day, -deaths AS change FROM daily_entries
    WHERE farm_id = :farm AND status = 'submitted'
    UNION ALL
    SELECT flock_id, entry_date - 1, birds_adjusted FROM daily_entries
    WHERE farm_id = :farm AND status = 'submitted' AND birds_adjusted <> 0
    UNION ALL
    SELECT flock_id, movement_date, change FROM bird_movements WHERE farm_id = :farm
"""
_SET_LIVE = "UPDATE flocks SET live_birds = :live WHERE farm_id = :farm AND id = :flock"


async def recount(tx: Tx, flock: Row, since: date, change: int) -> None:
    """Follow a change of birds that is already written. The flock was read under its lock."""
    live = flock["live_birds"] + change
    if live > MAX_COUNT:
        raise Invalid("invalid_input", msg("A flock has at most {most} birds.", most=MAX_COUNT))
    if short := await tx.first(_REOPEN, flock=flock["id"], since=since, live=live):
        raise Invalid(
            "too_few_birds",
            msg(
                'This would leave "{flock}" with {birds} birds on {day}. Check the number. If the '
                "flock's count is what is wrong, a manager can adjust it.",
                flock=flock["name"],
                birds=int(short["closing"]),
                day=short["day"],
            ),
        )
    if change:
        await tx.execute(_SET_LIVE, flock=flock["id"], live=live)
