"""What an inspector asks for: medicines, deaths and bought-in eggs. It holds no money."""

from cluckwork.core.kinds import name_in
from cluckwork.core.messages import Choice, msg
from cluckwork.core.periods import Period
from cluckwork.core.transaction import Tx
from cluckwork.documents.model import MAX_ROWS, Column, Document, Fact, Subject, Table
from cluckwork.documents.papers import parts
from cluckwork.production.stock.shelf import BEST_BEFORE

_FLOCK = name_in("flocks", "flock_id")
_ENOUGH = f"LIMIT {MAX_ROWS + 1}"
# A withdrawal that was recorded by itself is the only trace of its medicine, so it is listed too.
_MEDICINES = f"""
    SELECT {_FLOCK} AS flock, r.product, r.kind, r.batch, r.date_from, r.date_to, w.date_to
    FROM treatments r LEFT JOIN withdrawals w
         ON w.farm_id = :farm AND w.id = r.withdrawal_id AND w.status = 'recorded'
    WHERE r.farm_id = :farm AND r.status = 'recorded'
      AND r.date_from <= :date_to AND greatest(r.date_to, w.date_to) >= :date_from
    UNION ALL
    SELECT {_FLOCK}, r.medicine, 'withdrawal', NULL, r.date_from, NULL, r.date_to
    FROM withdrawals r
    WHERE r.farm_id = :farm AND r.status = 'recorded'
      AND r.date_from <= :date_to AND r.date_to >= :date_from
      AND NOT EXISTS (SELECT FROM treatments t
                      WHERE t.farm_id = :farm AND t.withdrawal_id = r.id AND t.status = 'recorded')
    ORDER BY date_from, flock, product {_ENOUGH}
"""
_MORTALITY = f"""
    SELECT {_FLOCK} AS flock, r.* FROM (
        SELECT flock_id, min(day) AS first_day, count(birds) AS days,
               (array_agg(birds ORDER BY day) FILTER (WHERE birds IS NOT NULL))[1] AS birds,
               sum(deaths) AS deaths, sum(culled) AS culled
        FROM (SELECT flock_id, entry_date AS day, opening_birds AS birds, deaths, 0 AS culled
              FROM daily_entries WHERE farm_id = :farm AND status = 'submitted'
                AND entry_date BETWEEN :date_from AND :date_to
              UNION ALL
              SELECT flock_id, movement_date, NULL, 0, -change
              FROM bird_movements WHERE farm_id = :farm AND kind = 'cull'
                AND movement_date BETWEEN :date_from AND :date_to) losses
        GROUP BY flock_id, date_trunc('month', day)) r
    ORDER BY flock, flock_id, first_day {_ENOUGH}
"""
_BOUGHT = f"""
    SELECT e.day, l.supplier, (SELECT name FROM grades WHERE farm_id = :farm AND id = l.grade_id),
           l.laid_on, {BEST_BEFORE}, e.eggs
    FROM stock_events e JOIN egg_lots l ON l.farm_id = :farm AND l.id = e.lot_id
    WHERE e.farm_id = :farm AND e.kind = 'purchase' AND e.day BETWEEN :date_from AND :date_to
      AND e.grade_id = ANY(ARRAY(SELECT id FROM grades WHERE farm_id = :farm))
    ORDER BY e.day, e.id {_ENOUGH}
"""
_NONE = msg("None is recorded in this period.")


async def inspection(tx: Tx, subject: Subject) -> Document:
    period = parts.period_so_far(tx, subject, lambda end: end.replace(month=1, day=1))
    start, end = period.date_from, period.date_to
    return Document(
        kind="inspection",
        title=msg("Flock and egg records"),
        date_from=start,
        day=end,
        facts=[Fact(msg("From"), start), Fact(msg("To"), end), Fact(msg("Printed"), tx.today)],
        tables=[
            await _medicines(tx, period),
            await _mortality(tx, period),
            await _bought(tx, period),
        ],
        signatures=[msg("Keeper"), msg("Signature"), msg("Date")],
        covering=msg(
            "Here are our medicine, mortality and egg supplier records from {start} to {end}.",
            start=start,
            end=end,
        ),
    )


async def _medicines(tx: Tx, period: Period) -> Table:
    rows = await tx.all(_MEDICINES, date_from=period.date_from, date_to=period.date_to)
    return Table(
        heading=msg("Medicines and vaccinations"),
        columns=[
            Column(msg("Flock")),
            Column(msg("Product")),
            Column(msg("Kind"), "short"),
            Column(msg("Batch")),
            Column(msg("First day"), "short"),
            Column(msg("Last day"), "short"),
            Column(msg("Eggs held to"), "short"),
        ],
        rows=[[flock, product, Choice(kind), *rest] for flock, product, kind, *rest in rows],
        empty=_NONE,
    )


async def _mortality(tx: Tx, period: Period) -> Table:
    rows = await tx.all(_MORTALITY, date_from=period.date_from, date_to=period.date_to)
    months = [period.part_at(row["first_day"], "month") for row in rows]
    return Table(
        heading=msg("Mortality"),
        columns=[
            Column(msg("Flock")),
            Column(msg("From"), "short"),
            Column(msg("To"), "short"),
            Column(msg("Days recorded"), "figure"),
            Column(msg("Birds at first"), "figure"),
            Column(msg("Deaths"), "figure"),
            Column(msg("Culled"), "figure"),
        ],
        rows=[
            [
                row["flock"],
                month.date_from,
                month.date_to,
                *(row[name] for name in ("days", "birds", "deaths", "culled")),
            ]
            for row, month in zip(rows, months, strict=True)
        ],
        empty=_NONE,
        totals=[
            Fact(msg("Deaths"), sum(row["deaths"] for row in rows) if rows else None),
            Fact(msg("Culled"), sum(row["culled"] for row in rows) if rows else None),
        ],
    )


async def _bought(tx: Tx, period: Period) -> Table:
    rows = await tx.all(
        _BOUGHT,
        date_from=period.date_from,
        date_to=period.date_to,
        shelf_life=tx.farm.shelf_life_days,
    )
    return Table(
        heading=msg("Eggs bought in"),
        columns=[
            Column(msg("Received"), "short"),
            Column(msg("Supplier")),
            Column(msg("Grade")),
            Column(msg("Laid on"), "short"),
            Column(msg("Best before"), "short"),
            Column(msg("Eggs"), "figure"),
        ],
        rows=[[day, supplier or msg("Not recorded"), *rest] for day, supplier, *rest in rows],
        empty=_NONE,
        totals=[Fact(msg("Eggs"), sum(row["eggs"] for row in rows) or None)],
    )
