from sqlalchemy import BigInteger, Boolean, Date, Integer, Numeric, Text, Uuid

from cluckwork.db.schema.base import (
    Moment,
    check,
    created_at,
    farm_table,
    index,
    named_table,
    optional,
    refers,
    required,
    version,
)

grades = named_table("grades", index("grades_by_name", "name_key", unique=True))

units = named_table(
    "units", required("eggs", Integer), index("units_by_name", "name_key", unique=True)
)

flocks = named_table(
    "flocks",
    optional("breed", Text),
    optional("house", Text),
    optional("house_key", Text(collation="C")),
    optional("hatch_date", Date),
    required("placement_date", Date),
    optional("depleted_on", Date),
    required("initial_count", Integer),
    required("live_birds", Integer),
    check("live_birds", "live_birds >= 0"),
    index("flocks_by_name", "name_key", unique=True),
    index("flocks_by_house", "house_key", where="house_key IS NOT NULL"),
)

bird_movements = farm_table(
    "bird_movements",
    required("flock_id", Uuid),
    required("kind", Text),
    required("movement_date", Date),
    required("change", Integer),
    optional("reason", Text),
    optional("order_id", Uuid),
    created_at(),
    refers("flock_id", "flocks"),
    index("bird_movements_by_flock", "flock_id", "movement_date"),
    index("bird_movements_by_order", "order_id", where="order_id IS NOT NULL"),
)

daily_entries = farm_table(
    "daily_entries",
    required("flock_id", Uuid),
    required("entry_date", Date),
    required("status", Text),
    required("total_eggs", Integer),
    required("cracked", Integer),
    required("dirty", Integer),
    required("discarded", Integer),
    required("deaths", Integer),
    # Birds alive as the day began, kept true when an earlier day changes. Null on a draft.
    optional("opening_birds", Integer),
    # False for imported history, whose eggs were gone before the farm kept stock here.
    required("stocked", Boolean, "true"),
    # Whether eggs with no grade were meant, and so are no miscount.
    required("graded_later", Boolean, "false"),
    optional("water_litres", Numeric),
    # Added to the flock before the day opened, to agree with the birds that an import gave.
    required("birds_adjusted", Integer, "0"),
    # A digest of the last collection or grading added, by which its retry is known.
    optional("last_added", Text),
    optional("last_added_at", Moment),
    optional("note", Text),
    optional("reason", Text),
    version(),
    created_at(),
    refers("flock_id", "flocks"),
    index(
        "daily_entries_one_a_day", "flock_id", "entry_date", where="status <> 'voided'", unique=True
    ),
    index(
        "daily_entries_by_date",
        "entry_date",
        "id",
        include="status flock_id total_eggs cracked dirty discarded deaths opening_birds",
    ),
    index("daily_entries_by_flock", "flock_id", "entry_date", "id"),
    index("daily_entries_by_status", "status", "entry_date", "id", where="status <> 'submitted'"),
)

entry_grades = farm_table(
    "entry_grades",
    required("entry_id", Uuid),
    required("position", Integer),
    required("grade_id", Uuid),
    required("quantity", Integer),
    required("unit", Text),
    required("eggs_per_unit", Integer),
    refers("entry_id", "daily_entries", ondelete="CASCADE"),
    refers("grade_id", "grades"),
    # For deleting a grade. The condition keeps it out of plans that name only the farm.
    index("entry_grades_by_grade", "grade_id", where="grade_id IS NOT NULL"),
    key=("entry_id", "position"),
    include="grade_id quantity eggs_per_unit",
)

egg_lots = farm_table(
    "egg_lots",
    optional("grade_id", Uuid),  # Null for eggs that wait to be graded.
    required("source", Text),
    optional("flock_id", Uuid),
    optional("entry_id", Uuid),
    required("laid_on", Date),
    required("quantity", BigInteger),
    required("withheld", Boolean),
    optional("switched", Uuid),  # An id made when it was last withheld or released.
    optional("best_before", Date),  # Only as given. A flock's eggs follow the farm's shelf life.
    optional("supplier", Text),
    optional("note", Text),
    created_at(),
    check("quantity", "quantity >= 0"),
    refers("grade_id", "grades"),
    refers("flock_id", "flocks"),
    refers("entry_id", "daily_entries"),
    index("egg_lots_by_date", "laid_on", "id"),
    index("egg_lots_by_flock", "flock_id", "laid_on", "id"),
    index("egg_lots_by_entry", "entry_id", "grade_id", where="entry_id IS NOT NULL", unique=True),
    index("egg_lots_by_grade", "grade_id", "laid_on", "id"),
    index("egg_lots_withheld", "laid_on", "id", where="quantity > 0 AND withheld"),
    index("egg_lots_in_stock", "laid_on", "id", where="quantity > 0"),
    index(
        "egg_lots_sellable",
        "grade_id",
        "laid_on",
        "flock_id",
        "id",
        where="quantity > 0 AND NOT withheld",
    ),
    index(
        "egg_lots_of_no_flock",
        "grade_id",
        "laid_on",
        "id",
        where="quantity > 0 AND flock_id IS NULL",
    ),
)

# The facts from which movements follow. `production/stock/events.py` explains the columns.
stock_events = farm_table(
    "stock_events",
    optional("grade_id", Uuid),
    required("kind", Text),
    required("day", Date),
    required("late", Boolean),
    required("position", Uuid),
    required("eggs", BigInteger),
    optional("counted", BigInteger),
    optional("lot_id", Uuid),
    optional("order_id", Uuid),
    optional("record_id", Uuid),
    optional("shelf_life_days", Integer),
    optional("reason", Text),
    index("stock_events_by_grade", "grade_id", "day"),
    index("stock_events_by_order", "order_id", where="order_id IS NOT NULL"),
    index("stock_events_by_record", "record_id", where="record_id IS NOT NULL"),
)

stock_changes = farm_table(
    "stock_changes",
    required("kind", Text),
    required("status", Text, "'recorded'"),
    required("change_date", Date),
    optional("grade_id", Uuid),
    optional("lot_id", Uuid),
    optional("limited_to", Text),
    optional("eggs", BigInteger),  # Taken out, or counted. Null for all of `limited_to`.
    optional("reason", Text),
    optional("void_reason", Text),
    created_at(),
    refers("grade_id", "grades"),
    refers("lot_id", "egg_lots"),
    index("stock_changes_by_date", "change_date", "id"),
    index("stock_changes_by_grade", "grade_id", "change_date", "id", where="grade_id IS NOT NULL"),
)

stock_movements = farm_table(
    "stock_movements",
    required("event_id", Uuid),
    required("lot_id", Uuid),
    required("kind", Text),
    required("movement_date", Date),
    required("change", BigInteger),
    optional("order_id", Uuid),
    optional("reason", Text),
    created_at(),
    refers("lot_id", "egg_lots"),
    refers("order_id", "orders"),
    index("stock_movements_by_lot", "lot_id", "id"),
    index("stock_movements_by_event", "event_id", include="lot_id change"),
    index("stock_movements_by_order", "order_id", where="order_id IS NOT NULL"),
)

# Maintained by each write. The row is also the lock on all of the grade's lots.
stock_levels = farm_table(
    "stock_levels",
    required("grade_id", Uuid),
    required("available", BigInteger, "0"),
    required("withheld", BigInteger, "0"),
    refers("grade_id", "grades", ondelete="CASCADE"),
    key=("grade_id",),
)

withdrawals = farm_table(
    "withdrawals",
    required("flock_id", Uuid),
    required("status", Text, "'recorded'"),
    required("date_from", Date),
    required("date_to", Date),
    optional("medicine", Text),
    optional("note", Text),
    optional("void_reason", Text),
    created_at(),
    check("dates", "date_from <= date_to"),
    refers("flock_id", "flocks"),
    index("withdrawals_by_flock", "flock_id", "date_to"),
)

treatments = farm_table(
    "treatments",
    required("flock_id", Uuid),
    required("status", Text, "'recorded'"),
    required("kind", Text),
    required("product", Text),
    required("product_key", Text(collation="C")),
    optional("batch", Text),
    required("date_from", Date),
    required("date_to", Date),
    optional("waiting_days", Integer),
    optional("withdrawal_id", Uuid),
    optional("next_due", Date),
    optional("note", Text),
    optional("void_reason", Text),
    created_at(),
    check("dates", "date_from <= date_to"),
    refers("flock_id", "flocks"),
    refers("withdrawal_id", "withdrawals"),
    index("treatments_by_date", "date_from", "id"),
    index("treatments_by_flock", "flock_id", "date_from", "id"),
)
