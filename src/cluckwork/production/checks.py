"""Recomputing every maintained figure of production from the records that it sums."""

from cluckwork.core.findings import found_by
from cluckwork.core.transaction import Tx

_BIRD_CHANGES = """
    SELECT flock_id, entry_date AS day, -deaths AS change FROM daily_entries
    WHERE farm_id = :farm AND status = 'submitted'
    UNION ALL
    SELECT flock_id, entry_date - 1, birds_adjusted FROM daily_entries
    WHERE farm_id = :farm AND status = 'submitted' AND birds_adjusted <> 0
    UNION ALL
    SELECT flock_id, movement_date, change FROM bird_movements WHERE farm_id = :farm
"""
# Every event with what it changed, and its place in its day as `events.in_order` has it.
_EVENTS = """
    SELECT e.*, coalesce(m.change, 0) AS change,
        CASE WHEN NOT late THEN CASE WHEN position < first_count IS NOT FALSE THEN 1 ELSE 3 END
             WHEN counted IS NOT NULL THEN 4
             WHEN kind IN ('laid', 'graded', 'opening', 'purchase', 'found') THEN 0 ELSE 2
        END AS part
    FROM (SELECT *, CAST(min(CAST(position AS text) COLLATE "C")
                         FILTER (WHERE counted IS NOT NULL AND NOT late)
                         OVER (PARTITION BY grade_id, day) AS uuid) AS first_count
          FROM stock_events WHERE farm_id = :farm) e
    LEFT JOIN (SELECT event_id, sum(change) AS change FROM stock_movements
               WHERE farm_id = :farm GROUP BY event_id) m ON m.event_id = e.id
"""
_CHECKS = {
    "Lot {} holds {} eggs, but its movements come to {}.": """
        SELECT l.id, l.quantity, coalesce(sum(m.change), 0) FROM egg_lots l
        LEFT JOIN stock_movements m ON m.farm_id = l.farm_id AND m.lot_id = l.id
        WHERE l.farm_id = :farm GROUP BY l.id, l.quantity
        HAVING l.quantity <> coalesce(sum(m.change), 0)
    """,
    "Lot {} has withheld = {}, but its flock's withdrawals say otherwise.": """
        SELECT l.id, l.withheld FROM egg_lots l
        LEFT JOIN withdrawals w ON w.farm_id = l.farm_id AND w.flock_id = l.flock_id
            AND w.status = 'recorded' AND l.laid_on BETWEEN w.date_from AND w.date_to
        WHERE l.farm_id = :farm AND l.withheld <> (w.id IS NOT NULL) GROUP BY l.id, l.withheld
    """,
    "Grade {} shows {} eggs available and {} withheld, but its lots hold {} and {}.": """
        SELECT g.name, s.available, s.withheld, l.available, l.withheld FROM grades g
        LEFT JOIN stock_levels s ON s.farm_id = g.farm_id AND s.grade_id = g.id,
        LATERAL (
            SELECT coalesce(sum(quantity) FILTER (WHERE NOT withheld), 0) AS available,
                   coalesce(sum(quantity) FILTER (WHERE withheld), 0) AS withheld
            FROM egg_lots WHERE farm_id = g.farm_id AND grade_id = g.id) l
        WHERE g.farm_id = :farm
          AND (s.available, s.withheld) IS DISTINCT FROM (l.available, l.withheld)
    """,
    "Entry {} graded {} eggs of grade {}, but put {} into stock.": """
        SELECT entry_id, sum(graded), grade_id, sum(stocked) FROM (
            SELECT g.entry_id, g.grade_id, g.quantity * g.eggs_per_unit AS graded, 0 AS stocked
            FROM entry_grades g JOIN daily_entries e ON e.farm_id = g.farm_id AND e.id = g.entry_id
            WHERE g.farm_id = :farm AND e.status = 'submitted' AND e.stocked
            UNION ALL
            SELECT l.entry_id, l.grade_id, 0, m.change
            FROM egg_lots l JOIN stock_movements m ON m.farm_id = l.farm_id AND m.lot_id = l.id
            WHERE l.farm_id = :farm AND l.grade_id IS NOT NULL AND m.event_id IN (
                SELECT id FROM stock_events WHERE farm_id = :farm AND kind IN ('laid', 'graded'))
            ) eggs
        GROUP BY entry_id, grade_id HAVING sum(graded) <> sum(stocked)
    """,
    "Entry {} laid {} eggs, but its ungraded, graded and lost eggs come to {}.": """
        SELECT e.id, e.total_eggs, e.cracked + e.dirty + e.discarded + coalesce(s.eggs, 0)
        FROM daily_entries e LEFT JOIN (
            SELECT record_id, sum(CASE kind WHEN 'grading' THEN -eggs ELSE eggs END) AS eggs
            FROM stock_events WHERE farm_id = :farm AND kind IN ('laid', 'graded', 'grading')
            GROUP BY record_id) s ON s.record_id = e.id
        WHERE e.farm_id = :farm AND e.status = 'submitted' AND e.stocked
          AND e.total_eggs <> e.cracked + e.dirty + e.discarded + coalesce(s.eggs, 0)
    """,
    "Lot {} holds fewer than no eggs on {}: {}.": """
        SELECT * FROM (
            SELECT lot_id, movement_date,
                   sum(sum(change)) OVER (PARTITION BY lot_id ORDER BY movement_date) AS eggs
            FROM stock_movements WHERE farm_id = :farm GROUP BY lot_id, movement_date) days
        WHERE eggs < 0
    """,
    "Stock event {} is a {} of {} eggs, but its movements come to {}.": f"""
        SELECT id, kind, eggs, change FROM ({_EVENTS}) e
        WHERE counted IS NULL AND change <> CASE
            WHEN kind IN ('laid', 'graded', 'opening', 'purchase', 'found', 'return') THEN eggs
            ELSE -eggs END
    """,
    "Stock event {} counted {} eggs on {}, but the book has {} at that point.": f"""
        WITH e AS MATERIALIZED ({_EVENTS})
        SELECT * FROM (
            SELECT id, counted, day, eggs FROM (
                SELECT id, counted, day, lot_id,
                    sum(change) OVER (PARTITION BY grade_id ORDER BY day, part, position, id)
                    AS eggs
                FROM e) grades
            WHERE lot_id IS NULL
            UNION ALL
            SELECT id, counted, day, eggs FROM (
                SELECT e.id, e.counted, e.day, e.lot_id = m.lot_id AS own, sum(m.change) OVER (
                    PARTITION BY m.lot_id ORDER BY e.day, e.part, e.position, e.id) AS eggs
                FROM e JOIN stock_movements m ON m.farm_id = :farm AND m.event_id = e.id) lots
            WHERE own) counts
        WHERE counted <> eggs
    """,
    "Flock {} shows {} live birds, but its records come to {}.": f"""
        SELECT f.name, f.live_birds, f.initial_count + coalesce(sum(c.change), 0)
        FROM flocks f LEFT JOIN ({_BIRD_CHANGES}) c ON c.flock_id = f.id
        WHERE f.farm_id = :farm GROUP BY f.farm_id, f.id
        HAVING f.live_birds <> f.initial_count + coalesce(sum(c.change), 0)
    """,
    "Flock {} opens {} with {} birds, but its records come to {}.": f"""
        SELECT f.name, e.entry_date, e.opening_birds, f.initial_count + d.earlier
        FROM (SELECT flock_id, day,
                     sum(sum(change)) OVER (PARTITION BY flock_id ORDER BY day) - sum(change)
                     AS earlier
              FROM ({_BIRD_CHANGES}) c GROUP BY flock_id, day) d
        JOIN daily_entries e ON e.farm_id = :farm AND e.flock_id = d.flock_id
            AND e.entry_date = d.day AND e.status = 'submitted'
        JOIN flocks f ON f.farm_id = e.farm_id AND f.id = e.flock_id
        WHERE e.opening_birds IS DISTINCT FROM f.initial_count + d.earlier
    """,
}


async def differences(tx: Tx) -> list[str]:
    return await found_by(tx, _CHECKS)
