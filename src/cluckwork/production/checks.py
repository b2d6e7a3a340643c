"""Recomputing every maintained figure of production from the records that it sums."""

from decimal import Decimal

from cluckwork.core.transaction import Tx

MOST_TOLD = 100

_BIRD_CHANGES = """
    SELECT flock_id, entry_date AS day, -deaths AS change FROM daily_entries
    WHERE farm_id = :farm AND status = 'submitted'
    UNION ALL
    SELECT flock_id, movement_date, change FROM bird_movements WHERE farm_id = :farm
"""
# Each query finds the rows that are wrong, and its columns fill in the sentence.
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
            WHERE l.farm_id = :farm AND m.kind IN ('laid', 'correction', 'entry_voided')) eggs
        GROUP BY entry_id, grade_id HAVING sum(graded) <> sum(stocked)
    """,
    "Order {} sold {} eggs of grade {}, but took {} from stock.": """
        SELECT order_id, sum(sold), grade_id, sum(taken) FROM (
            SELECT l.order_id, l.grade_id, CAST(l.quantity AS bigint) * l.eggs_per_unit AS sold,
                   0 AS taken, false AS drew
            FROM order_lines l JOIN orders o ON o.farm_id = l.farm_id AND o.id = l.order_id
            WHERE l.farm_id = :farm AND o.status = 'confirmed' AND l.grade_id IS NOT NULL
            UNION ALL
            SELECT m.order_id, l.grade_id, 0, -m.change, true
            FROM stock_movements m JOIN egg_lots l ON l.farm_id = m.farm_id AND l.id = m.lot_id
            WHERE m.farm_id = :farm AND m.order_id IS NOT NULL) eggs
        GROUP BY order_id, grade_id HAVING bool_or(drew) AND sum(sold) <> sum(taken)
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
    """A sentence for each figure that is wrong, up to a hundred of each kind."""
    return [
        sentence.format(*[int(each) if isinstance(each, Decimal) else each for each in row])
        for sentence, query in _CHECKS.items()
        for row in await tx.all(f"{query} ORDER BY 1, 2 LIMIT {MOST_TOLD}")
    ]
