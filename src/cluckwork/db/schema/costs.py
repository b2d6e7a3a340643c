from sqlalchemy import BigInteger, Boolean, Date, Integer, Numeric, Text, Uuid
from sqlalchemy.dialects.postgresql import JSONB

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
)

Measured = Numeric(18, 6)

# The row is also the lock on the supply's lots, uses and draws.
supplies = named_table(
    "supplies",
    required("kind", Text),
    required("unit", Text),
    optional("kg_per_unit", Numeric),
    required("packs", JSONB),
    index("supplies_by_name", "name_key", unique=True),
)

# Quantities are in the supply's own unit.
supply_uses = farm_table(
    "supply_uses",
    required("supply_id", Uuid),
    required("status", Text, "'recorded'"),
    required("use_date", Date),
    required("quantity", Measured),
    required("uncovered", Measured),  # What no lot has supplied yet.
    optional("flock_id", Uuid),
    optional("entry_id", Uuid),
    optional("note", Text),
    optional("void_reason", Text),
    created_at(),
    check("quantities", "quantity > 0 AND uncovered BETWEEN 0 AND quantity"),
    refers("supply_id", "supplies"),
    refers("flock_id", "flocks"),
    refers("entry_id", "daily_entries"),
    index("supply_uses_by_date", "use_date", "id", include="status supply_id flock_id quantity"),
    index("supply_uses_by_supply", "supply_id", "use_date", "id", include="status quantity"),
    index("supply_uses_by_flock", "flock_id", "use_date", "id", where="flock_id IS NOT NULL"),
    index("supply_uses_by_entry", "entry_id", where="entry_id IS NOT NULL"),
    index("supply_uses_uncovered", "supply_id", include="uncovered", where="uncovered > 0"),
)

supply_lots = farm_table(
    "supply_lots",
    required("supply_id", Uuid),
    required("bought_on", Date),
    required("quantity", Measured),
    required("cost_minor", BigInteger),
    required("left_quantity", Measured),
    required("left_minor", BigInteger),
    check("left", "left_quantity BETWEEN 0 AND quantity AND left_minor BETWEEN 0 AND cost_minor"),
    refers("supply_id", "supplies"),
    index("supply_lots_by_supply", "supply_id", "bought_on", "id"),
    index("supply_lots_in_store", "supply_id", where="left_quantity > 0"),
)

# What a use took from a lot. The supply, flock and dates are copies, for reports.
supply_draws = farm_table(
    "supply_draws",
    required("use_id", Uuid),
    required("lot_id", Uuid),
    required("quantity", Measured),
    required("cost_minor", BigInteger),
    required("supply_id", Uuid),
    optional("flock_id", Uuid),
    required("use_date", Date),
    required("counts_on", Date),  # The later of the use and the purchase.
    refers("use_id", "supply_uses"),
    refers("lot_id", "supply_lots"),
    index("supply_draws_by_lot", "lot_id"),
    index("supply_draws_by_supply", "supply_id", "counts_on"),
    index("supply_draws_by_date", "counts_on", include="lot_id flock_id cost_minor"),
    index("supply_draws_late", "counts_on", where="use_date < counts_on"),
    key=("use_id", "lot_id"),
)

money_accounts = named_table(
    "money_accounts",
    required("kind", Text),
    index("money_accounts_by_name", "name_key", unique=True),
)

# Maintained by each write: what a record put into an account, or took out of one.
account_movements = farm_table(
    "account_movements",
    required("record_id", Uuid),
    required("incoming", Boolean),
    required("kind", Text),
    required("account_id", Uuid),
    required("day", Date),
    required("amount_minor", BigInteger),
    required("entered_at", Moment, "clock_timestamp()"),
    check("sign", "amount_minor <> 0 AND incoming = (amount_minor > 0)"),
    refers("account_id", "money_accounts"),
    index("account_movements_by_day", "account_id", "day", "entered_at", include="amount_minor"),
    key=("record_id", "incoming"),
)

# Maintained by each write. A day may have several rows, so that no write waits for another.
account_days = farm_table(
    "account_days",
    required("account_id", Uuid),
    required("day", Date),
    required("net_minor", Numeric),
    refers("account_id", "money_accounts", ondelete="CASCADE"),
    index("account_days_by_day", "account_id", "day"),
)

# Transfers, drawings, deposits and counts, told apart by `kind`.
cash_movements = farm_table(
    "cash_movements",
    required("kind", Text),
    required("status", Text, "'recorded'"),
    required("movement_date", Date),
    required("account_id", Uuid),
    optional("to_account_id", Uuid),
    required("amount_minor", BigInteger),
    optional("counted_at", Moment),  # Null on a count of the end of its day.
    optional("reference", Text),
    optional("note", Text),
    optional("void_reason", Text),
    created_at(),
    check("amount", "amount_minor > 0 OR kind = 'count'"),
    refers("account_id", "money_accounts"),
    refers("to_account_id", "money_accounts"),
    index("cash_movements_by_date", "movement_date", "id"),
    index(
        "cash_movements_counts",
        "account_id",
        "movement_date",
        "counted_at",
        "id",
        where="kind = 'count' AND status = 'recorded'",
    ),
)

# The row is also the lock on the supplier's bills and payments.
suppliers = named_table(
    "suppliers",
    optional("phone", Text),
    optional("email", Text),
    optional("address", Text),
    optional("tax_number", Text),
    optional("note", Text),
    optional("payment_terms_days", Integer),
    required("owed_minor", BigInteger, "0"),
    index("suppliers_by_name", "name_key", unique=True),
)

expense_categories = named_table(
    "expense_categories",
    optional("supply_kind", Text),  # Supplies of this kind are reported under it.
    index("expense_categories_by_name", "name_key", unique=True),
    index("expense_categories_by_kind", "supply_kind", unique=True),
)

# A supplier's credit is an expense whose amount and tax are negative.
expenses = farm_table(
    "expenses",
    required("status", Text, "'recorded'"),
    required("expense_date", Date),
    required("category_id", Uuid),
    optional("supplier_id", Uuid),
    optional("flock_id", Uuid),
    required("amount_minor", BigInteger),  # Tax included.
    required("tax_minor", BigInteger),
    optional("tax_rate_id", Uuid),
    optional("tax_percent", Numeric),
    optional("due_date", Date),  # Only a bill has one.
    required("open_minor", BigInteger),
    optional("paid_by", Text),
    optional("account_id", Uuid),
    required("spread_months", Integer),
    optional("eggs", BigInteger),
    optional("reference", Text),
    optional("note", Text),
    optional("void_reason", Text),
    created_at(),
    check("amounts", "amount_minor <> 0 AND open_minor BETWEEN 0 AND GREATEST(amount_minor, 0)"),
    refers("category_id", "expense_categories"),
    refers("supplier_id", "suppliers"),
    refers("flock_id", "flocks"),
    refers("account_id", "money_accounts"),
    index("expenses_by_date", "expense_date", "id"),
    index("expenses_by_category", "category_id", "expense_date", "id"),
    index("expenses_by_supplier", "supplier_id", "expense_date", "id"),
    index("expenses_by_flock", "flock_id", "expense_date", "id", where="flock_id IS NOT NULL"),
    index("expenses_open", "due_date", "id", where="open_minor > 0"),
)

# A supply that an expense bought. While the expense stands, its lot has the same id.
expense_lines = farm_table(
    "expense_lines",
    required("expense_id", Uuid),
    required("position", Integer),
    required("supply_id", Uuid),
    required("category_id", Uuid),
    required("quantity", Measured),  # Of `unit`, as it was entered.
    required("unit", Text),
    required("amount_minor", BigInteger),
    required("net_minor", BigInteger),
    refers("expense_id", "expenses", ondelete="CASCADE"),
    refers("supply_id", "supplies"),
    refers("category_id", "expense_categories"),
    index("expense_lines_by_expense", "expense_id", "position"),
    index("expense_lines_by_supply", "supply_id"),
)

# When a standing expense counts as a cost, without its tax and its supplies.
expense_parts = farm_table(
    "expense_parts",
    required("expense_id", Uuid),
    required("counts_on", Date),
    required("cost_minor", BigInteger),
    required("category_id", Uuid),
    optional("flock_id", Uuid),
    required("bought_eggs", Boolean),
    refers("expense_id", "expenses", ondelete="CASCADE"),
    index(
        "expense_parts_by_date", "counts_on", include="category_id flock_id bought_eggs cost_minor"
    ),
    key=("expense_id", "counts_on"),
)

supplier_payments = farm_table(
    "supplier_payments",
    required("status", Text, "'recorded'"),
    required("payment_date", Date),
    optional("supplier_id", Uuid),
    optional("expense_id", Uuid),  # The bill that was named, if any.
    required("amount_minor", BigInteger),
    required("method", Text),
    required("account_id", Uuid),
    optional("reference", Text),
    optional("note", Text),
    optional("void_reason", Text),
    created_at(),
    check("payee", "amount_minor > 0 AND coalesce(supplier_id, expense_id) IS NOT NULL"),
    refers("supplier_id", "suppliers"),
    refers("expense_id", "expenses"),
    refers("account_id", "money_accounts"),
    index("supplier_payments_by_date", "payment_date", "id"),
    index("supplier_payments_by_supplier", "supplier_id", "payment_date", "id"),
    index("supplier_payments_by_expense", "expense_id", where="expense_id IS NOT NULL"),
)
