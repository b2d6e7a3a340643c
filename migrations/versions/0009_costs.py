"""Supplies, expenses and money accounts, with what each existing farm starts from."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from cluckwork.db.row_security import confine_to_farm

revision = "0009"
down_revision = "0008"

TABLES = [
    "supplies",
    "supply_uses",
    "supply_lots",
    "supply_draws",
    "money_accounts",
    "account_movements",
    "account_days",
    "cash_movements",
    "suppliers",
    "expense_categories",
    "expenses",
    "expense_lines",
    "expense_parts",
    "supplier_payments",
]

CASH_BOX, BANK, MOBILE = (f"CAST('00000000-0000-7000-8000-0000000000a{n}' AS uuid)" for n in "123")

ACCOUNTS = f"""
    INSERT INTO money_accounts (farm_id, id, name, name_key, kind)
    SELECT f.id, a.id, a.name, lower(a.name COLLATE "C"), a.kind FROM farms f, (VALUES
        ({CASH_BOX}, 'Cash box', 'cash'), ({BANK}, 'Bank', 'bank'),
        ({MOBILE}, 'Mobile money', 'mobile')) a (id, name, kind)
"""
CATEGORIES = """
    INSERT INTO expense_categories (farm_id, id, name, name_key, supply_kind)
    SELECT f.id, gen_random_uuid(), c.name, lower(c.name COLLATE "C"), c.supply_kind
    FROM farms f, (VALUES
        ('Feed', 'feed'), ('Birds', NULL), ('Health', 'medicine'), ('Packaging', 'packaging'),
        ('Wages', NULL), ('Transport', NULL), ('Utilities', NULL), ('Repairs', NULL),
        ('Other', 'other')) c (name, supply_kind)
"""
MOVEMENTS = f"""
    INSERT INTO account_movements
        (farm_id, record_id, incoming, kind, account_id, day, amount_minor, entered_at)
    SELECT farm_id, id, kind = 'payment', 'payment',
           CASE method WHEN 'cash' THEN {CASH_BOX} WHEN 'mobile_payment' THEN {MOBILE}
                ELSE {BANK} END,
           payment_date, CASE kind WHEN 'payment' THEN amount_minor ELSE -amount_minor END,
           created_at
    FROM payments WHERE kind IN ('payment', 'refund') AND status = 'recorded'
"""
DAYS = """
    INSERT INTO account_days (farm_id, id, account_id, day, net_minor)
    SELECT farm_id, gen_random_uuid(), account_id, day, sum(amount_minor) FROM account_movements
    GROUP BY farm_id, account_id, day
"""


def upgrade() -> None:
    create_tables()
    confining = [statement for table in TABLES for statement in confine_to_farm(table)]
    for statement in (ACCOUNTS, CATEGORIES, MOVEMENTS, DAYS, *confining):
        op.execute(statement)


def create_tables() -> None:
    op.create_table(
        "supplies",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(collation="C"), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'active'"), nullable=False),
        sa.Column("version", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("kg_per_unit", sa.Numeric()),
        sa.Column("packs", postgresql.JSONB(), nullable=False),
        sa.ForeignKeyConstraint(["farm_id"], ["farms.id"], name=op.f("supplies_farm_id_fkey")),
        sa.PrimaryKeyConstraint(
            "farm_id", "id", name=op.f("supplies_pkey"), postgresql_include=["name"]
        ),
    )
    op.create_index("supplies_by_name", "supplies", ["farm_id", "name_key"], unique=True)
    op.create_table(
        "supply_uses",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("supply_id", sa.Uuid(), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'recorded'"), nullable=False),
        sa.Column("use_date", sa.Date(), nullable=False),
        sa.Column("quantity", sa.Numeric(precision=18, scale=6), nullable=False),
        sa.Column("uncovered", sa.Numeric(precision=18, scale=6), nullable=False),
        sa.Column("flock_id", sa.Uuid()),
        sa.Column("entry_id", sa.Uuid()),
        sa.Column("note", sa.Text()),
        sa.Column("void_reason", sa.Text()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint(
            "quantity > 0 AND uncovered BETWEEN 0 AND quantity", name=op.f("supply_uses_quantities")
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "entry_id"],
            ["daily_entries.farm_id", "daily_entries.id"],
            name=op.f("supply_uses_farm_id_entry_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "flock_id"],
            ["flocks.farm_id", "flocks.id"],
            name=op.f("supply_uses_farm_id_flock_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "supply_id"],
            ["supplies.farm_id", "supplies.id"],
            name=op.f("supply_uses_farm_id_supply_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("supply_uses_pkey")),
    )
    op.create_index(
        "supply_uses_by_date",
        "supply_uses",
        ["farm_id", "use_date", "id"],
        postgresql_include=["status", "supply_id", "flock_id", "quantity"],
    )
    op.create_index(
        "supply_uses_by_entry",
        "supply_uses",
        ["farm_id", "entry_id"],
        postgresql_where=sa.text("entry_id IS NOT NULL"),
    )
    op.create_index(
        "supply_uses_by_flock",
        "supply_uses",
        ["farm_id", "flock_id", "use_date", "id"],
        postgresql_where=sa.text("flock_id IS NOT NULL"),
    )
    op.create_index(
        "supply_uses_by_supply",
        "supply_uses",
        ["farm_id", "supply_id", "use_date", "id"],
        postgresql_include=["status", "quantity"],
    )
    op.create_index(
        "supply_uses_uncovered",
        "supply_uses",
        ["farm_id", "supply_id"],
        postgresql_where=sa.text("uncovered > 0"),
        postgresql_include=["uncovered"],
    )
    op.create_table(
        "supply_lots",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("supply_id", sa.Uuid(), nullable=False),
        sa.Column("bought_on", sa.Date(), nullable=False),
        sa.Column("quantity", sa.Numeric(precision=18, scale=6), nullable=False),
        sa.Column("cost_minor", sa.BigInteger(), nullable=False),
        sa.Column("left_quantity", sa.Numeric(precision=18, scale=6), nullable=False),
        sa.Column("left_minor", sa.BigInteger(), nullable=False),
        sa.CheckConstraint(
            "left_quantity BETWEEN 0 AND quantity AND left_minor BETWEEN 0 AND cost_minor",
            name=op.f("supply_lots_left"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "supply_id"],
            ["supplies.farm_id", "supplies.id"],
            name=op.f("supply_lots_farm_id_supply_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("supply_lots_pkey")),
    )
    op.create_index(
        "supply_lots_by_supply", "supply_lots", ["farm_id", "supply_id", "bought_on", "id"]
    )
    op.create_index(
        "supply_lots_in_store",
        "supply_lots",
        ["farm_id", "supply_id"],
        postgresql_where=sa.text("left_quantity > 0"),
    )
    op.create_table(
        "supply_draws",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("use_id", sa.Uuid(), nullable=False),
        sa.Column("lot_id", sa.Uuid(), nullable=False),
        sa.Column("quantity", sa.Numeric(precision=18, scale=6), nullable=False),
        sa.Column("cost_minor", sa.BigInteger(), nullable=False),
        sa.Column("supply_id", sa.Uuid(), nullable=False),
        sa.Column("flock_id", sa.Uuid()),
        sa.Column("use_date", sa.Date(), nullable=False),
        sa.Column("counts_on", sa.Date(), nullable=False),
        sa.ForeignKeyConstraint(
            ["farm_id", "lot_id"],
            ["supply_lots.farm_id", "supply_lots.id"],
            name=op.f("supply_draws_farm_id_lot_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "use_id"],
            ["supply_uses.farm_id", "supply_uses.id"],
            name=op.f("supply_draws_farm_id_use_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "use_id", "lot_id", name=op.f("supply_draws_pkey")),
    )
    op.create_index(
        "supply_draws_by_date",
        "supply_draws",
        ["farm_id", "counts_on"],
        postgresql_include=["lot_id", "flock_id", "cost_minor"],
    )
    op.create_index("supply_draws_by_lot", "supply_draws", ["farm_id", "lot_id"])
    op.create_index("supply_draws_by_supply", "supply_draws", ["farm_id", "supply_id", "counts_on"])
    op.create_index(
        "supply_draws_late",
        "supply_draws",
        ["farm_id", "counts_on"],
        postgresql_where=sa.text("use_date < counts_on"),
    )
    op.create_table(
        "money_accounts",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(collation="C"), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'active'"), nullable=False),
        sa.Column("version", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["farm_id"], ["farms.id"], name=op.f("money_accounts_farm_id_fkey")
        ),
        sa.PrimaryKeyConstraint(
            "farm_id", "id", name=op.f("money_accounts_pkey"), postgresql_include=["name"]
        ),
    )
    op.create_index(
        "money_accounts_by_name", "money_accounts", ["farm_id", "name_key"], unique=True
    )
    op.create_table(
        "account_movements",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("record_id", sa.Uuid(), nullable=False),
        sa.Column("incoming", sa.Boolean(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("account_id", sa.Uuid(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("amount_minor", sa.BigInteger(), nullable=False),
        sa.Column(
            "entered_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("clock_timestamp()"),
            nullable=False,
        ),
        sa.CheckConstraint(
            "amount_minor <> 0 AND incoming = (amount_minor > 0)",
            name=op.f("account_movements_sign"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "account_id"],
            ["money_accounts.farm_id", "money_accounts.id"],
            name=op.f("account_movements_farm_id_account_id_fkey"),
        ),
        sa.PrimaryKeyConstraint(
            "farm_id", "record_id", "incoming", name=op.f("account_movements_pkey")
        ),
    )
    op.create_index(
        "account_movements_by_day",
        "account_movements",
        ["farm_id", "account_id", "day", "entered_at"],
        postgresql_include=["amount_minor"],
    )
    op.create_table(
        "account_days",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("account_id", sa.Uuid(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("net_minor", sa.Numeric(), nullable=False),
        sa.ForeignKeyConstraint(
            ["farm_id", "account_id"],
            ["money_accounts.farm_id", "money_accounts.id"],
            name=op.f("account_days_farm_id_account_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("account_days_pkey")),
    )
    op.create_index("account_days_by_day", "account_days", ["farm_id", "account_id", "day"])
    op.create_table(
        "cash_movements",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'recorded'"), nullable=False),
        sa.Column("movement_date", sa.Date(), nullable=False),
        sa.Column("account_id", sa.Uuid(), nullable=False),
        sa.Column("to_account_id", sa.Uuid()),
        sa.Column("amount_minor", sa.BigInteger(), nullable=False),
        sa.Column("counted_at", sa.DateTime(timezone=True)),
        sa.Column("reference", sa.Text()),
        sa.Column("note", sa.Text()),
        sa.Column("void_reason", sa.Text()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint(
            "amount_minor > 0 OR kind = 'count'", name=op.f("cash_movements_amount")
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "account_id"],
            ["money_accounts.farm_id", "money_accounts.id"],
            name=op.f("cash_movements_farm_id_account_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "to_account_id"],
            ["money_accounts.farm_id", "money_accounts.id"],
            name=op.f("cash_movements_farm_id_to_account_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("cash_movements_pkey")),
    )
    op.create_index("cash_movements_by_date", "cash_movements", ["farm_id", "movement_date", "id"])
    op.create_index(
        "cash_movements_counts",
        "cash_movements",
        ["farm_id", "account_id", "movement_date", "counted_at", "id"],
        postgresql_where=sa.text("kind = 'count' AND status = 'recorded'"),
    )
    op.create_table(
        "suppliers",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(collation="C"), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'active'"), nullable=False),
        sa.Column("version", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("phone", sa.Text()),
        sa.Column("email", sa.Text()),
        sa.Column("address", sa.Text()),
        sa.Column("tax_number", sa.Text()),
        sa.Column("note", sa.Text()),
        sa.Column("payment_terms_days", sa.Integer()),
        sa.Column("owed_minor", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.ForeignKeyConstraint(["farm_id"], ["farms.id"], name=op.f("suppliers_farm_id_fkey")),
        sa.PrimaryKeyConstraint(
            "farm_id", "id", name=op.f("suppliers_pkey"), postgresql_include=["name"]
        ),
    )
    op.create_index("suppliers_by_name", "suppliers", ["farm_id", "name_key"], unique=True)
    op.create_table(
        "expense_categories",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(collation="C"), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'active'"), nullable=False),
        sa.Column("version", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("supply_kind", sa.Text()),
        sa.ForeignKeyConstraint(
            ["farm_id"], ["farms.id"], name=op.f("expense_categories_farm_id_fkey")
        ),
        sa.PrimaryKeyConstraint(
            "farm_id", "id", name=op.f("expense_categories_pkey"), postgresql_include=["name"]
        ),
    )
    op.create_index(
        "expense_categories_by_kind", "expense_categories", ["farm_id", "supply_kind"], unique=True
    )
    op.create_index(
        "expense_categories_by_name", "expense_categories", ["farm_id", "name_key"], unique=True
    )
    op.create_table(
        "expenses",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'recorded'"), nullable=False),
        sa.Column("expense_date", sa.Date(), nullable=False),
        sa.Column("category_id", sa.Uuid(), nullable=False),
        sa.Column("supplier_id", sa.Uuid()),
        sa.Column("flock_id", sa.Uuid()),
        sa.Column("amount_minor", sa.BigInteger(), nullable=False),
        sa.Column("tax_minor", sa.BigInteger(), nullable=False),
        sa.Column("tax_rate_id", sa.Uuid()),
        sa.Column("tax_percent", sa.Numeric()),
        sa.Column("due_date", sa.Date()),
        sa.Column("open_minor", sa.BigInteger(), nullable=False),
        sa.Column("paid_by", sa.Text()),
        sa.Column("account_id", sa.Uuid()),
        sa.Column("spread_months", sa.Integer(), nullable=False),
        sa.Column("eggs", sa.BigInteger()),
        sa.Column("reference", sa.Text()),
        sa.Column("note", sa.Text()),
        sa.Column("void_reason", sa.Text()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint(
            "amount_minor <> 0 AND open_minor BETWEEN 0 AND GREATEST(amount_minor, 0)",
            name=op.f("expenses_amounts"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "account_id"],
            ["money_accounts.farm_id", "money_accounts.id"],
            name=op.f("expenses_farm_id_account_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "category_id"],
            ["expense_categories.farm_id", "expense_categories.id"],
            name=op.f("expenses_farm_id_category_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "flock_id"],
            ["flocks.farm_id", "flocks.id"],
            name=op.f("expenses_farm_id_flock_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "supplier_id"],
            ["suppliers.farm_id", "suppliers.id"],
            name=op.f("expenses_farm_id_supplier_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("expenses_pkey")),
    )
    op.create_index(
        "expenses_by_category", "expenses", ["farm_id", "category_id", "expense_date", "id"]
    )
    op.create_index("expenses_by_date", "expenses", ["farm_id", "expense_date", "id"])
    op.create_index(
        "expenses_by_flock",
        "expenses",
        ["farm_id", "flock_id", "expense_date", "id"],
        postgresql_where=sa.text("flock_id IS NOT NULL"),
    )
    op.create_index(
        "expenses_by_supplier", "expenses", ["farm_id", "supplier_id", "expense_date", "id"]
    )
    op.create_index(
        "expenses_open",
        "expenses",
        ["farm_id", "due_date", "id"],
        postgresql_where=sa.text("open_minor > 0"),
    )
    op.create_table(
        "expense_lines",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("expense_id", sa.Uuid(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("supply_id", sa.Uuid(), nullable=False),
        sa.Column("category_id", sa.Uuid(), nullable=False),
        sa.Column("quantity", sa.Numeric(precision=18, scale=6), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("amount_minor", sa.BigInteger(), nullable=False),
        sa.Column("net_minor", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["farm_id", "category_id"],
            ["expense_categories.farm_id", "expense_categories.id"],
            name=op.f("expense_lines_farm_id_category_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "expense_id"],
            ["expenses.farm_id", "expenses.id"],
            name=op.f("expense_lines_farm_id_expense_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "supply_id"],
            ["supplies.farm_id", "supplies.id"],
            name=op.f("expense_lines_farm_id_supply_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("expense_lines_pkey")),
    )
    op.create_index(
        "expense_lines_by_expense", "expense_lines", ["farm_id", "expense_id", "position"]
    )
    op.create_index("expense_lines_by_supply", "expense_lines", ["farm_id", "supply_id"])
    op.create_table(
        "expense_parts",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("expense_id", sa.Uuid(), nullable=False),
        sa.Column("counts_on", sa.Date(), nullable=False),
        sa.Column("cost_minor", sa.BigInteger(), nullable=False),
        sa.Column("category_id", sa.Uuid(), nullable=False),
        sa.Column("flock_id", sa.Uuid()),
        sa.Column("bought_eggs", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["farm_id", "expense_id"],
            ["expenses.farm_id", "expenses.id"],
            name=op.f("expense_parts_farm_id_expense_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "farm_id", "expense_id", "counts_on", name=op.f("expense_parts_pkey")
        ),
    )
    op.create_index(
        "expense_parts_by_date",
        "expense_parts",
        ["farm_id", "counts_on"],
        postgresql_include=["category_id", "flock_id", "bought_eggs", "cost_minor"],
    )
    op.create_table(
        "supplier_payments",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'recorded'"), nullable=False),
        sa.Column("payment_date", sa.Date(), nullable=False),
        sa.Column("supplier_id", sa.Uuid()),
        sa.Column("expense_id", sa.Uuid()),
        sa.Column("amount_minor", sa.BigInteger(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("account_id", sa.Uuid(), nullable=False),
        sa.Column("reference", sa.Text()),
        sa.Column("note", sa.Text()),
        sa.Column("void_reason", sa.Text()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint(
            "amount_minor > 0 AND coalesce(supplier_id, expense_id) IS NOT NULL",
            name=op.f("supplier_payments_payee"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "account_id"],
            ["money_accounts.farm_id", "money_accounts.id"],
            name=op.f("supplier_payments_farm_id_account_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "expense_id"],
            ["expenses.farm_id", "expenses.id"],
            name=op.f("supplier_payments_farm_id_expense_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "supplier_id"],
            ["suppliers.farm_id", "suppliers.id"],
            name=op.f("supplier_payments_farm_id_supplier_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("supplier_payments_pkey")),
    )
    op.create_index(
        "supplier_payments_by_date", "supplier_payments", ["farm_id", "payment_date", "id"]
    )
    op.create_index(
        "supplier_payments_by_expense",
        "supplier_payments",
        ["farm_id", "expense_id"],
        postgresql_where=sa.text("expense_id IS NOT NULL"),
    )
    op.create_index(
        "supplier_payments_by_supplier",
        "supplier_payments",
        ["farm_id", "supplier_id", "payment_date", "id"],
    )
