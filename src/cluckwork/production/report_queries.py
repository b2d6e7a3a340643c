"""The production report's SQL. `:among` narrows it to some flocks, unless it is null."""

from uuid import UUID

from cluckwork.core.paging import Listing
from cluckwork.production.supplies.usage import FEED_KG

_SUMS = """
    sum(total_eggs) AS eggs, sum(cracked) AS cracked, sum(dirty) AS dirty,
    sum(discarded) AS discarded, sum(deaths) AS deaths, sum(opening_birds) AS hen_days,
    count(*) AS entries, sum(water_litres) AS water,
    sum(opening_birds) FILTER (WHERE water_litres IS NOT NULL) AS watered
"""


def _among(column: str) -> str:
    return f"(CAST(:among AS uuid[]) IS NULL OR {column} = ANY(:among))"


def _entries(status: str, start: str, end: str) -> str:
    return f"""daily_entries WHERE farm_id = :farm AND status = '{status}'
        AND entry_date BETWEEN {start} AND {end} AND {_among("flock_id")}
    """


def _feed(start: str, end: str) -> str:
    """By flock, the feed eaten on days that have an entry, and the hen-days of those days."""
    return f"""
        SELECT flock_id, sum(kg) AS feed, sum(opening_birds) AS fed FROM (
            SELECT flock_id, day AS entry_date, sum(kg) AS kg FROM {FEED_KG} u
            WHERE day BETWEEN {start} AND {end} AND kg IS NOT NULL GROUP BY 1, 2) u
        JOIN (SELECT * FROM {_entries("submitted", start, end)}) e USING (flock_id, entry_date)
        GROUP BY 1
    """


def _days_kept(start: str, end: str) -> str:
    """The days of a range, up to today, on which the flock `f` should have an entry."""
    last = f"LEAST(f.depleted_on, {end}, CAST(:today AS date))"
    return f"GREATEST(0, {last} - GREATEST(f.placement_date, {start}) + 1)"


def _by_period() -> str:
    days = ("p.date_from", "p.date_to")
    return f"""
        SELECT s.*, u.*, (SELECT count(*) FROM {_entries("draft", *days)}) AS drafts,
            (SELECT sum({_days_kept(*days)}) FROM flocks f
             WHERE f.farm_id = :farm AND {_among("f.id")}) AS due
        FROM unnest(CAST(:starts AS date[]), CAST(:ends AS date[])) WITH ORDINALITY
             AS p (date_from, date_to, position),
             LATERAL (SELECT {_SUMS} FROM {_entries("submitted", *days)}) s,
             LATERAL (SELECT sum(feed) AS feed, sum(fed) AS fed FROM ({_feed(*days)}) f) u
        ORDER BY p.position
    """


def _by_flock() -> Listing:
    days, earlier = (":date_from", ":date_to"), (":earlier_from", ":earlier_to")
    select = f"""
        WITH sums AS MATERIALIZED (
            SELECT flock_id, {_SUMS} FROM {_entries("submitted", *days)} GROUP BY 1),
        earlier AS MATERIALIZED (
            SELECT flock_id, sum(total_eggs) AS earlier_eggs, sum(opening_birds) AS earlier_hen_days
            FROM {_entries("submitted", *earlier)} GROUP BY 1),
        eaten AS MATERIALIZED ({_feed(*days)}),
        unsent AS MATERIALIZED (
            SELECT flock_id, count(*) AS drafts
            FROM {_entries("draft", *days)} GROUP BY 1)
        SELECT * FROM (
            SELECT f.id AS flock_id, f.name, f.name_key, f.breed, f.hatch_date, f.depleted_on,
                   {_days_kept(*days)} AS due
            FROM flocks f WHERE f.farm_id = :farm) f
        LEFT JOIN sums USING (flock_id) LEFT JOIN earlier USING (flock_id)
        LEFT JOIN unsent USING (flock_id) LEFT JOIN eaten USING (flock_id)
        WHERE due > 0
    """
    filters = {
        "among": "flock_id = ANY(:among)",
        "missing_only": "due > coalesce(entries, 0) AND coalesce(depleted_on > :date_from, true)",
    }
    return Listing("production by flock", select, {"name_key": str, "flock_id": UUID}, filters)


def _by_grade() -> Listing:
    select = f"""
        WITH sums AS MATERIALIZED (
            SELECT grade_id, sum(quantity * eggs_per_unit) AS eggs FROM entry_grades
            WHERE farm_id = :farm AND entry_id = ANY(ARRAY(
                SELECT id FROM {_entries("submitted", ":date_from", ":date_to")}))
            GROUP BY 1)
        SELECT s.*, (SELECT name FROM grades WHERE farm_id = :farm AND id = s.grade_id) AS grade
        FROM sums s WHERE true
    """
    return Listing("production by grade", select, {"s.grade_id": UUID})


BY_GRADE = _by_grade()
BY_PERIOD = _by_period()
BY_FLOCK = _by_flock()
