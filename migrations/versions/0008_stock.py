"""Stock as dated events, grading later, shelf life, houses and treatments.

Each movement of a released book becomes an event that names its lot, so no egg changes lots.
"""

import sqlalchemy as sa
from alembic import op

from cluckwork.db.row_security import confine_to_farm

revision = "0008"
down_revision = "0007"

COLUMNS = """
    ALTER TABLE flocks
        ADD house text, ADD house_key text COLLATE "C", ADD hatch_date date;
    ALTER TABLE bird_movements ALTER reason DROP NOT NULL, ADD order_id uuid;
    ALTER TABLE daily_entries
        ADD graded_later boolean NOT NULL DEFAULT false, ADD water_litres numeric,
        ADD birds_adjusted integer NOT NULL DEFAULT 0,
        ADD last_added text, ADD last_added_at timestamptz;
    ALTER TABLE egg_lots
        ALTER grade_id DROP NOT NULL, ADD switched uuid, ADD best_before date, ADD supplier text;
    ALTER TABLE stock_movements ADD event_id uuid
"""
# A draft with a total and no grades can now be submitted as it is.
UNGRADED_DRAFTS = """
    UPDATE daily_entries e SET graded_later = true
    WHERE status = 'draft' AND total_eggs > cracked + dirty + discarded
      AND NOT EXISTS (SELECT FROM entry_grades WHERE farm_id = e.farm_id AND entry_id = e.id)
"""
TABLES = """
    CREATE TABLE stock_events (
        farm_id uuid NOT NULL, id uuid NOT NULL, grade_id uuid, kind text NOT NULL,
        day date NOT NULL, late boolean NOT NULL, position uuid NOT NULL, eggs bigint NOT NULL,
        counted bigint, lot_id uuid, order_id uuid, record_id uuid, shelf_life_days integer,
        reason text);
    CREATE TABLE stock_changes (
        farm_id uuid NOT NULL, id uuid NOT NULL, kind text NOT NULL,
        status text NOT NULL DEFAULT 'recorded', change_date date NOT NULL, grade_id uuid,
        lot_id uuid, limited_to text, eggs bigint, reason text, void_reason text,
        created_at timestamptz NOT NULL DEFAULT now());
    CREATE TABLE treatments (
        farm_id uuid NOT NULL, id uuid NOT NULL, flock_id uuid NOT NULL,
        status text NOT NULL DEFAULT 'recorded', kind text NOT NULL, product text NOT NULL,
        product_key text COLLATE "C" NOT NULL, batch text, date_from date NOT NULL,
        date_to date NOT NULL, waiting_days integer, withdrawal_id uuid, next_due date, note text,
        void_reason text, created_at timestamptz NOT NULL DEFAULT now(),
        CONSTRAINT treatments_dates CHECK (date_from <= date_to))
"""
# A rewrite of the table, which is much quicker than an update of every row. A lot's later
# collections and corrections then join its first movement, and a sale's void joins the sale.
EVENT_IDS = """
    ALTER TABLE stock_movements ALTER event_id TYPE uuid USING id, ALTER event_id SET NOT NULL;
    UPDATE stock_movements m SET event_id = first.id
    FROM (SELECT DISTINCT ON (farm_id, lot_id) farm_id, lot_id, id FROM stock_movements
          WHERE kind = 'laid' ORDER BY farm_id, lot_id, id) first
    WHERE m.farm_id = first.farm_id AND m.lot_id = first.lot_id AND m.id <> first.id
      AND m.kind IN ('laid', 'correction', 'entry_voided');
    UPDATE stock_movements m SET event_id = sale.id FROM stock_movements sale
    WHERE m.kind = 'sale_voided' AND sale.kind = 'sale' AND sale.farm_id = m.farm_id
      AND sale.order_id = m.order_id AND sale.lot_id = m.lot_id
"""
EVENTS = """
    INSERT INTO stock_events (farm_id, id, grade_id, kind, day, late, position, eggs,
                              lot_id, order_id, record_id, reason)
    SELECT m.farm_id, m.id, l.grade_id, m.kind, m.movement_date,
           m.kind IN ('laid', 'opening', 'purchase'), m.id,
           CASE WHEN m.kind IN ('laid', 'opening', 'purchase') THEN 1 ELSE -1 END
               * (m.change + coalesce(later.change, 0)),
           m.lot_id, m.order_id,
           CASE WHEN m.kind = 'laid' THEN l.entry_id
                WHEN m.kind IN ('breakage', 'own_use', 'disposal', 'recount') THEN m.id END,
           m.reason
    FROM stock_movements m
    JOIN egg_lots l ON l.farm_id = m.farm_id AND l.id = m.lot_id
    LEFT JOIN (SELECT farm_id, event_id, sum(change) AS change FROM stock_movements
               WHERE event_id <> id GROUP BY farm_id, event_id) later
        ON later.farm_id = m.farm_id AND later.event_id = m.id
    WHERE m.event_id = m.id
"""
# A recount becomes a count of what its lot then held, so the stock stays as it is. Where eggs that
# it found were sold under an earlier date, it is instead a fixed surplus from the lot's first day.
RECOUNTS = """
    CREATE TEMP TABLE recounted AS
    SELECT farm_id, id, kind, held, min(held) OVER lot >= 0 AS fits, min(day) OVER lot AS first_day
    FROM (SELECT *, sum(CASE WHEN late THEN eggs ELSE -eggs END) OVER (
                  PARTITION BY farm_id, lot_id ORDER BY day, NOT late, id) AS held
          FROM stock_events WHERE (farm_id, lot_id) IN (
              SELECT farm_id, lot_id FROM stock_events WHERE kind = 'recount')) events
    WINDOW lot AS (PARTITION BY farm_id, lot_id);
    UPDATE stock_events e SET counted = r.held, eggs = 0 FROM recounted r
    WHERE r.farm_id = e.farm_id AND r.id = e.id AND r.kind = 'recount' AND r.fits;
    UPDATE stock_events e SET kind = 'found', eggs = -eggs, late = true, day = r.first_day
    FROM recounted r WHERE r.farm_id = e.farm_id AND r.id = e.id AND e.eggs < 0;
    UPDATE stock_movements m SET movement_date = e.day FROM stock_events e
    WHERE e.kind = 'found' AND m.farm_id = e.farm_id AND m.id = e.id;
    DROP TABLE recounted
"""
CHANGES = """
    INSERT INTO stock_changes
        (farm_id, id, kind, change_date, grade_id, lot_id, eggs, reason, created_at)
    SELECT m.farm_id, m.id, m.kind, m.movement_date, e.grade_id, m.lot_id,
           CASE m.kind WHEN 'recount' THEN e.counted ELSE e.eggs END, m.reason, m.created_at
    FROM stock_movements m JOIN stock_events e ON e.farm_id = m.farm_id AND e.id = m.id
    WHERE m.kind IN ('breakage', 'own_use', 'disposal', 'recount')
"""
REFERENCES = [
    ("stock_changes", "grade_id", "grades"),
    ("stock_changes", "lot_id", "egg_lots"),
    ("treatments", "flock_id", "flocks"),
    ("treatments", "withdrawal_id", "withdrawals"),
]
# Each name, with its table, its columns after `farm_id`, and its condition.
INDEXES = {
    "flocks_by_house": ("flocks", "house_key", "house_key IS NOT NULL"),
    "bird_movements_by_order": ("bird_movements", "order_id", "order_id IS NOT NULL"),
    "egg_lots_sellable": (
        "egg_lots",
        "grade_id laid_on flock_id id",
        "quantity > 0 AND NOT withheld",
    ),
    "egg_lots_of_no_flock": (
        "egg_lots",
        "grade_id laid_on id",
        "quantity > 0 AND flock_id IS NULL",
    ),
    "stock_events_by_grade": ("stock_events", "grade_id day", None),
    "stock_events_by_order": ("stock_events", "order_id", "order_id IS NOT NULL"),
    "stock_events_by_record": ("stock_events", "record_id", "record_id IS NOT NULL"),
    "stock_changes_by_date": ("stock_changes", "change_date id", None),
    "stock_changes_by_grade": ("stock_changes", "grade_id change_date id", "grade_id IS NOT NULL"),
    "treatments_by_date": ("treatments", "date_from id", None),
    "treatments_by_flock": ("treatments", "flock_id date_from id", None),
}


def upgrade() -> None:
    _run(COLUMNS, UNGRADED_DRAFTS, TABLES)
    _run(EVENT_IDS, EVENTS, "ANALYZE stock_events", RECOUNTS, CHANGES)
    for table in ("stock_events", "stock_changes", "treatments"):
        op.create_primary_key(op.f(f"{table}_pkey"), table, ["farm_id", "id"])
        _run(*confine_to_farm(table, "SELECT, INSERT, UPDATE"))
    for table, column, other in REFERENCES:
        name = op.f(f"{table}_farm_id_{column}_fkey")
        op.create_foreign_key(name, table, other, ["farm_id", column], ["farm_id", "id"])
    op.drop_index("egg_lots_sellable")
    for index, (table, columns, where) in INDEXES.items():
        condition = sa.text(where) if where else None
        op.create_index(index, table, ["farm_id", *columns.split()], postgresql_where=condition)
    op.create_index(
        "stock_movements_by_event",
        "stock_movements",
        ["farm_id", "event_id"],
        postgresql_include=["lot_id", "change"],
    )


def _run(*scripts: str) -> None:
    for script in scripts:
        for statement in script.split(";"):
            op.execute(statement)
