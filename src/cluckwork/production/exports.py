"""Production as spreadsheets. `daily-entries` has the columns that its import reads."""

from cluckwork.core.data_sets import DataSet, join
from cluckwork.core.messages import msg

FLOCK_JOIN = join("flocks", "f", "r.flock_id")

DAILY_ENTRIES = DataSet(
    name="daily-entries",
    about=msg("Daily entries, with a column of eggs for each grade."),
    table="daily_entries",
    columns="""r.id, r.status, f.name AS flock, r.entry_date AS date,
            r.total_eggs, r.cracked, r.dirty,
           r.discarded, r.deaths, {grades} r.note, f.placement_date, f.initial_count,
           r.water_litres""",
    order="r.entry_date, r.id",
    dated_by="r.entry_date",
    joins=FLOCK_JOIN,
)
GRADES = DataSet(
    name="grades",
    about=msg("Egg grades."),
    table="grades",
    columns="r.id, r.name, r.status",
)
UNITS = DataSet(
    name="units",
    about=msg("Units, and the eggs in each."),
    table="units",
    columns="r.id, r.name, r.eggs, r.status",
)
FLOCKS = DataSet(
    name="flocks",
    about=msg("Flocks and their live birds."),
    table="flocks",
    columns="""r.id, r.name, r.breed, r.placement_date, r.depleted_on,
            r.initial_count, r.live_birds,
           r.status, r.house, r.hatch_date""",
)
BIRD_MOVEMENTS = DataSet(
    name="bird-movements",
    about=msg("Culls, sales and adjustments of a flock's count."),
    table="bird_movements",
    columns="""r.id, r.flock_id, f.name AS flock, r.kind,
            r.movement_date AS date, r.change, r.reason, r.order_id""",
    dated_by="r.movement_date",
    joins=FLOCK_JOIN,
)
WITHDRAWALS = DataSet(
    name="withdrawals",
    about=msg("Medicine withdrawals."),
    table="withdrawals",
    columns="""r.id, r.status, r.flock_id, f.name AS flock, r.date_from,
            r.date_to, r.medicine, r.note,
           r.void_reason""",
    joins=FLOCK_JOIN,
)
EGG_LOTS = DataSet(
    name="egg-lots",
    about=msg("Lots, and the eggs left in each."),
    table="egg_lots",
    columns="""r.id, g.name AS grade, r.source, r.flock_id, f.name AS flock, r.entry_id, r.laid_on,
           r.quantity, r.withheld, r.note, r.best_before, r.supplier""",
    order="r.laid_on, r.id",
    dated_by="r.laid_on",
    joins=FLOCK_JOIN + join("grades", "g", "r.grade_id"),
)
TREATMENTS = DataSet(
    name="treatments",
    about=msg("Medicines and vaccinations."),
    table="treatments",
    columns="""r.id, r.status, r.flock_id, f.name AS flock, r.kind, r.product, r.batch, r.date_from,
           r.date_to, r.waiting_days, r.withdrawal_id, r.next_due, r.note, r.void_reason""",
    dated_by="r.date_from",
    joins=FLOCK_JOIN,
)
STOCK_CHANGES = DataSet(
    name="stock-changes",
    about=msg("Breakage, own use, disposals and recounts, as they were entered."),
    table="stock_changes",
    columns="""r.id, r.status, r.kind, r.change_date AS date, g.name AS grade, r.lot_id,
           r.limited_to, r.eggs, r.reason, r.void_reason""",
    dated_by="r.change_date",
    joins=join("grades", "g", "r.grade_id"),
)
STOCK_MOVEMENTS = DataSet(
    name="stock-movements",
    about=msg("Every movement of eggs into or out of a lot."),
    table="stock_movements",
    columns="r.id, r.lot_id, r.kind, r.movement_date AS date, r.change, r.order_id, r.reason",
    dated_by="r.movement_date",
)
