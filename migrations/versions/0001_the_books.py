"""Every table, with its row-level security."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from cluckwork.db.row_security import confine_to_farm

revision = "0001"
down_revision = None


APPEND_ONLY = ["audit_events", "bird_movements", "stock_movements"]
NEVER_DELETED = ["users", "payments", "egg_lots", "withdrawals", "import_keys"]
OTHERS = [
    "idempotency_keys",
    "customers",
    "flocks",
    "grades",
    "units",
    "balances",
    "connections",
    "daily_entries",
    "orders",
    "products",
    "stock_levels",
    "entry_grades",
    "order_lines",
    "tokens",
    "allocations",
    "refund_allocations",
    "oauth_grants",
]
# `throttles` and `oauth_clients` belong to no farm, and stay closed to farms' transactions.


def upgrade() -> None:
    create_tables()
    statements = confine_to_farm("farms", "SELECT, INSERT, UPDATE", column="id")
    for table in APPEND_ONLY:
        statements += confine_to_farm(table, "SELECT, INSERT")
    for table in NEVER_DELETED:
        statements += confine_to_farm(table, "SELECT, INSERT, UPDATE")
    for table in OTHERS:
        statements += confine_to_farm(table)
    for statement in statements:
        op.execute(statement)


def create_tables() -> None:
    op.create_table(
        "audit_events",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("record_id", sa.Uuid(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Uuid()),
        sa.Column("user_name", sa.Text(), nullable=False),
        sa.Column("via", sa.Text(), nullable=False),
        sa.Column("app_name", sa.Text()),
        sa.Column("connection_id", sa.Uuid()),
        sa.Column("token_id", sa.Uuid()),
        sa.Column("before", postgresql.JSONB()),
        sa.Column("after", postgresql.JSONB()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("audit_events_pkey")),
    )
    op.create_index(
        "audit_events_by_app",
        "audit_events",
        ["farm_id", "connection_id", "id"],
        postgresql_where=sa.text("connection_id IS NOT NULL"),
    )
    op.create_index("audit_events_by_kind", "audit_events", ["farm_id", "kind", "id"])
    op.create_index("audit_events_by_record", "audit_events", ["farm_id", "record_id", "id"])
    op.create_index(
        "audit_events_by_user",
        "audit_events",
        ["farm_id", "user_id", "id"],
        postgresql_where=sa.text("user_id IS NOT NULL"),
    )
    op.create_table(
        "farms",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("currency_digits", sa.Integer(), nullable=False),
        sa.Column("currency_locked", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("timezone", sa.Text(), nullable=False),
        sa.Column("locale", sa.Text(), nullable=False),
        sa.Column("payment_terms_days", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("max_discount_percent", sa.Numeric(precision=5, scale=2)),
        sa.Column(
            "connected_apps_enabled", sa.Boolean(), server_default=sa.text("true"), nullable=False
        ),
        sa.Column("suspended", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("version", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("farms_pkey")),
        sa.UniqueConstraint("code", name=op.f("farms_code_key")),
    )
    op.create_table(
        "idempotency_keys",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.Uuid(), nullable=False),
        sa.Column("operation", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("arguments_hash", sa.LargeBinary(), nullable=False),
        sa.Column("grants", sa.ARRAY(sa.Text())),
        sa.Column("result", sa.LargeBinary()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint(
            "farm_id", "user_id", "operation", "key", name=op.f("idempotency_keys_pkey")
        ),
    )
    op.create_index("idempotency_keys_by_age", "idempotency_keys", ["created_at"])
    op.create_table(
        "import_keys",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.Column("record_id", sa.Uuid(), nullable=False),
        sa.PrimaryKeyConstraint("farm_id", "key", name=op.f("import_keys_pkey")),
    )
    op.create_table(
        "oauth_clients",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("description", postgresql.JSONB(), nullable=False),
        sa.Column("secret_hash", sa.LargeBinary()),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("oauth_clients_pkey")),
    )
    op.create_table(
        "throttles",
        sa.Column("key_hash", sa.LargeBinary(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key_hash", name=op.f("throttles_pkey")),
    )
    op.create_table(
        "customers",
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
        sa.Column("note", sa.Text()),
        sa.Column("payment_terms_days", sa.Integer()),
        sa.Column("credit_limit_minor", sa.BigInteger()),
        sa.ForeignKeyConstraint(["farm_id"], ["farms.id"], name=op.f("customers_farm_id_fkey")),
        sa.PrimaryKeyConstraint(
            "farm_id", "id", name=op.f("customers_pkey"), postgresql_include=["name"]
        ),
    )
    op.create_index(
        "customers_by_name",
        "customers",
        ["farm_id", "name_key", "id"],
        postgresql_include=["name", "status"],
    )
    op.create_table(
        "flocks",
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
        sa.Column("breed", sa.Text()),
        sa.Column("placement_date", sa.Date(), nullable=False),
        sa.Column("depleted_on", sa.Date()),
        sa.Column("initial_count", sa.Integer(), nullable=False),
        sa.Column("live_birds", sa.Integer(), nullable=False),
        sa.CheckConstraint("live_birds >= 0", name=op.f("flocks_live_birds")),
        sa.ForeignKeyConstraint(["farm_id"], ["farms.id"], name=op.f("flocks_farm_id_fkey")),
        sa.PrimaryKeyConstraint(
            "farm_id", "id", name=op.f("flocks_pkey"), postgresql_include=["name"]
        ),
    )
    op.create_index("flocks_by_name", "flocks", ["farm_id", "name_key"], unique=True)
    op.create_table(
        "grades",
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
        sa.ForeignKeyConstraint(["farm_id"], ["farms.id"], name=op.f("grades_farm_id_fkey")),
        sa.PrimaryKeyConstraint(
            "farm_id", "id", name=op.f("grades_pkey"), postgresql_include=["name"]
        ),
    )
    op.create_index("grades_by_name", "grades", ["farm_id", "name_key"], unique=True)
    op.create_table(
        "units",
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
        sa.Column("eggs", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["farm_id"], ["farms.id"], name=op.f("units_farm_id_fkey")),
        sa.PrimaryKeyConstraint(
            "farm_id", "id", name=op.f("units_pkey"), postgresql_include=["name"]
        ),
    )
    op.create_index("units_by_name", "units", ["farm_id", "name_key"], unique=True)
    op.create_table(
        "users",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("flock_ids", sa.ARRAY(sa.Uuid()), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("must_change_password", sa.Boolean(), nullable=False),
        sa.Column("disabled", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(["farm_id"], ["farms.id"], name=op.f("users_farm_id_fkey")),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("users_pkey")),
        sa.UniqueConstraint("email", "farm_id", name=op.f("users_email_farm_id_key")),
    )
    op.create_table(
        "balances",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("customer_id", sa.Uuid(), nullable=False),
        sa.Column("confirmed_orders", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("confirmed_minor", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("paid_minor", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("credited_minor", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("refunded_minor", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column(
            "standing_minor",
            sa.BigInteger(),
            sa.Computed(
                "paid_minor - confirmed_minor + (credited_minor - refunded_minor)", persisted=True
            ),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "customer_id"],
            ["customers.farm_id", "customers.id"],
            name=op.f("balances_farm_id_customer_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("farm_id", "customer_id", name=op.f("balances_pkey")),
    )
    op.create_index(
        "balances_by_standing",
        "balances",
        ["farm_id", "standing_minor", "customer_id"],
        postgresql_where=sa.text("confirmed_orders > 0 OR standing_minor <> 0"),
    )
    op.create_table(
        "bird_movements",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("flock_id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("movement_date", sa.Date(), nullable=False),
        sa.Column("change", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "flock_id"],
            ["flocks.farm_id", "flocks.id"],
            name=op.f("bird_movements_farm_id_flock_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("bird_movements_pkey")),
    )
    op.create_index(
        "bird_movements_by_flock", "bird_movements", ["farm_id", "flock_id", "movement_date"]
    )
    op.create_table(
        "connections",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.Uuid(), nullable=False),
        sa.Column("client_id", sa.Text(), nullable=False),
        sa.Column("app_name", sa.Text(), nullable=False),
        sa.Column("scopes", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "user_id"],
            ["users.farm_id", "users.id"],
            name=op.f("connections_farm_id_user_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("connections_pkey")),
    )
    op.create_index("connections_by_user", "connections", ["farm_id", "user_id"])
    op.create_table(
        "daily_entries",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("flock_id", sa.Uuid(), nullable=False),
        sa.Column("entry_date", sa.Date(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("total_eggs", sa.Integer(), nullable=False),
        sa.Column("cracked", sa.Integer(), nullable=False),
        sa.Column("dirty", sa.Integer(), nullable=False),
        sa.Column("discarded", sa.Integer(), nullable=False),
        sa.Column("deaths", sa.Integer(), nullable=False),
        sa.Column("opening_birds", sa.Integer()),
        sa.Column("stocked", sa.Boolean(), server_default=sa.text("true"), nullable=False),
        sa.Column("note", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("version", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "flock_id"],
            ["flocks.farm_id", "flocks.id"],
            name=op.f("daily_entries_farm_id_flock_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("daily_entries_pkey")),
    )
    op.create_index(
        "daily_entries_by_date",
        "daily_entries",
        ["farm_id", "entry_date", "id"],
        postgresql_include=[
            "status",
            "flock_id",
            "total_eggs",
            "cracked",
            "dirty",
            "discarded",
            "deaths",
            "opening_birds",
        ],
    )
    op.create_index(
        "daily_entries_by_flock", "daily_entries", ["farm_id", "flock_id", "entry_date", "id"]
    )
    op.create_index(
        "daily_entries_by_status",
        "daily_entries",
        ["farm_id", "status", "entry_date", "id"],
        postgresql_where=sa.text("status <> 'submitted'"),
    )
    op.create_index(
        "daily_entries_one_a_day",
        "daily_entries",
        ["farm_id", "flock_id", "entry_date"],
        unique=True,
        postgresql_where=sa.text("status <> 'voided'"),
    )
    op.create_table(
        "orders",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("reference", sa.Text(), nullable=False),
        sa.Column("external_reference", sa.Text()),
        sa.Column("customer_id", sa.Uuid(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("order_date", sa.Date(), nullable=False),
        sa.Column("due_date", sa.Date(), nullable=False),
        sa.Column("backdated", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("due_date_chosen", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("eggs", sa.BigInteger(), nullable=False),
        sa.Column("total_minor", sa.BigInteger(), nullable=False),
        sa.Column("open_minor", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("discount_reason", sa.Text()),
        sa.Column("discount_note", sa.Text()),
        sa.Column("note", sa.Text()),
        sa.Column("void_reason", sa.Text()),
        sa.Column("version", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint(
            "open_minor BETWEEN 0 AND total_minor", name=op.f("orders_open_within_total")
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "customer_id"],
            ["customers.farm_id", "customers.id"],
            name=op.f("orders_farm_id_customer_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("orders_pkey")),
    )
    op.create_index(
        "orders_by_customer",
        "orders",
        ["farm_id", "customer_id", "order_date", "id"],
        postgresql_include=["status", "total_minor"],
    )
    op.create_index(
        "orders_by_date",
        "orders",
        ["farm_id", "order_date", "id"],
        postgresql_include=["status", "customer_id", "total_minor", "eggs"],
    )
    op.create_index(
        "orders_by_external_reference",
        "orders",
        ["farm_id", "external_reference"],
        unique=True,
        postgresql_where=sa.text("external_reference IS NOT NULL"),
    )
    op.create_index("orders_by_reference", "orders", ["farm_id", "reference"], unique=True)
    op.create_index(
        "orders_by_status",
        "orders",
        ["farm_id", "status", "order_date", "id"],
        postgresql_where=sa.text("status <> 'confirmed'"),
    )
    op.create_index(
        "orders_open_by_customer",
        "orders",
        ["farm_id", "customer_id", "due_date", "order_date", "id"],
        postgresql_where=sa.text("open_minor > 0"),
        postgresql_include=["open_minor"],
    )
    op.create_index(
        "orders_open_by_date",
        "orders",
        ["farm_id", "order_date", "id"],
        postgresql_where=sa.text("open_minor > 0"),
    )
    op.create_table(
        "products",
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
        sa.Column("price_minor", sa.BigInteger()),
        sa.Column("grade_id", sa.Uuid()),
        sa.Column("unit_id", sa.Uuid()),
        sa.ForeignKeyConstraint(
            ["farm_id", "grade_id"],
            ["grades.farm_id", "grades.id"],
            name=op.f("products_farm_id_grade_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "unit_id"],
            ["units.farm_id", "units.id"],
            name=op.f("products_farm_id_unit_id_fkey"),
        ),
        sa.ForeignKeyConstraint(["farm_id"], ["farms.id"], name=op.f("products_farm_id_fkey")),
        sa.PrimaryKeyConstraint(
            "farm_id", "id", name=op.f("products_pkey"), postgresql_include=["name"]
        ),
    )
    op.create_index("products_by_name", "products", ["farm_id", "name_key"], unique=True)
    op.create_table(
        "stock_levels",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("grade_id", sa.Uuid(), nullable=False),
        sa.Column("available", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("withheld", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.ForeignKeyConstraint(
            ["farm_id", "grade_id"],
            ["grades.farm_id", "grades.id"],
            name=op.f("stock_levels_farm_id_grade_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("farm_id", "grade_id", name=op.f("stock_levels_pkey")),
    )
    op.create_table(
        "withdrawals",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("flock_id", sa.Uuid(), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'recorded'"), nullable=False),
        sa.Column("date_from", sa.Date(), nullable=False),
        sa.Column("date_to", sa.Date(), nullable=False),
        sa.Column("medicine", sa.Text()),
        sa.Column("note", sa.Text()),
        sa.Column("void_reason", sa.Text()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint("date_from <= date_to", name=op.f("withdrawals_dates")),
        sa.ForeignKeyConstraint(
            ["farm_id", "flock_id"],
            ["flocks.farm_id", "flocks.id"],
            name=op.f("withdrawals_farm_id_flock_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("withdrawals_pkey")),
    )
    op.create_index("withdrawals_by_flock", "withdrawals", ["farm_id", "flock_id", "date_to"])
    op.create_table(
        "egg_lots",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("grade_id", sa.Uuid(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("flock_id", sa.Uuid()),
        sa.Column("entry_id", sa.Uuid()),
        sa.Column("laid_on", sa.Date(), nullable=False),
        sa.Column("quantity", sa.BigInteger(), nullable=False),
        sa.Column("withheld", sa.Boolean(), nullable=False),
        sa.Column("note", sa.Text()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint("quantity >= 0", name=op.f("egg_lots_quantity")),
        sa.ForeignKeyConstraint(
            ["farm_id", "entry_id"],
            ["daily_entries.farm_id", "daily_entries.id"],
            name=op.f("egg_lots_farm_id_entry_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "flock_id"],
            ["flocks.farm_id", "flocks.id"],
            name=op.f("egg_lots_farm_id_flock_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "grade_id"],
            ["grades.farm_id", "grades.id"],
            name=op.f("egg_lots_farm_id_grade_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("egg_lots_pkey")),
    )
    op.create_index("egg_lots_by_date", "egg_lots", ["farm_id", "laid_on", "id"])
    op.create_index(
        "egg_lots_by_entry",
        "egg_lots",
        ["farm_id", "entry_id", "grade_id"],
        unique=True,
        postgresql_where=sa.text("entry_id IS NOT NULL"),
    )
    op.create_index("egg_lots_by_flock", "egg_lots", ["farm_id", "flock_id", "laid_on", "id"])
    op.create_index("egg_lots_by_grade", "egg_lots", ["farm_id", "grade_id", "laid_on", "id"])
    op.create_index(
        "egg_lots_in_stock",
        "egg_lots",
        ["farm_id", "laid_on", "id"],
        postgresql_where=sa.text("quantity > 0"),
    )
    op.create_index(
        "egg_lots_sellable",
        "egg_lots",
        ["farm_id", "grade_id", "laid_on", "id"],
        postgresql_where=sa.text("quantity > 0 AND NOT withheld"),
    )
    op.create_index(
        "egg_lots_withheld",
        "egg_lots",
        ["farm_id", "laid_on", "id"],
        postgresql_where=sa.text("quantity > 0 AND withheld"),
    )
    op.create_table(
        "entry_grades",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("entry_id", sa.Uuid(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("grade_id", sa.Uuid(), nullable=False),
        sa.Column("quantity", sa.Integer(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("eggs_per_unit", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["farm_id", "entry_id"],
            ["daily_entries.farm_id", "daily_entries.id"],
            name=op.f("entry_grades_farm_id_entry_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "grade_id"],
            ["grades.farm_id", "grades.id"],
            name=op.f("entry_grades_farm_id_grade_id_fkey"),
        ),
        sa.PrimaryKeyConstraint(
            "farm_id",
            "entry_id",
            "position",
            name=op.f("entry_grades_pkey"),
            postgresql_include=["grade_id", "quantity", "eggs_per_unit"],
        ),
    )
    op.create_table(
        "oauth_grants",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("connection_id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("secret_hash", sa.LargeBinary(), nullable=False),
        sa.Column("scopes", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("audience", sa.Text(), nullable=False),
        sa.Column("redirect_uri", sa.Text()),
        sa.Column("code_challenge", sa.Text()),
        sa.Column("used_at", sa.DateTime(timezone=True)),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "connection_id"],
            ["connections.farm_id", "connections.id"],
            name=op.f("oauth_grants_farm_id_connection_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("oauth_grants_pkey")),
        sa.UniqueConstraint("secret_hash", name=op.f("oauth_grants_secret_hash_key")),
    )
    op.create_index(
        "oauth_grants_by_connection", "oauth_grants", ["farm_id", "connection_id", "id"]
    )
    op.create_index("oauth_grants_by_expiry", "oauth_grants", ["expires_at"])
    op.create_table(
        "order_lines",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("order_id", sa.Uuid(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("product_id", sa.Uuid()),
        sa.Column("product", sa.Text(), nullable=False),
        sa.Column("grade_id", sa.Uuid()),
        sa.Column("quantity", sa.Integer(), nullable=False),
        sa.Column("unit", sa.Text()),
        sa.Column("eggs_per_unit", sa.Integer()),
        sa.Column("list_price_minor", sa.BigInteger()),
        sa.Column("unit_price_minor", sa.BigInteger(), nullable=False),
        sa.Column("sold_on", sa.Date()),
        sa.CheckConstraint(
            "quantity > 0 AND unit_price_minor >= 0", name=op.f("order_lines_positive")
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "grade_id"],
            ["grades.farm_id", "grades.id"],
            name=op.f("order_lines_farm_id_grade_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "order_id"],
            ["orders.farm_id", "orders.id"],
            name=op.f("order_lines_farm_id_order_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "product_id"],
            ["products.farm_id", "products.id"],
            name=op.f("order_lines_farm_id_product_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "order_id", "position", name=op.f("order_lines_pkey")),
    )
    op.create_index(
        "order_lines_sold",
        "order_lines",
        ["farm_id", "sold_on"],
        postgresql_where=sa.text("sold_on IS NOT NULL"),
        postgresql_include=[
            "product_id",
            "grade_id",
            "quantity",
            "eggs_per_unit",
            "unit_price_minor",
        ],
    )
    op.create_table(
        "payments",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("customer_id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), server_default=sa.text("'recorded'"), nullable=False),
        sa.Column("payment_date", sa.Date(), nullable=False),
        sa.Column("amount_minor", sa.BigInteger(), nullable=False),
        sa.Column("unapplied_minor", sa.BigInteger(), nullable=False),
        sa.Column("method", sa.Text()),
        sa.Column("order_id", sa.Uuid()),
        sa.Column("reference", sa.Text()),
        sa.Column("note", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("void_reason", sa.Text()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint(
            "amount_minor > 0 AND unapplied_minor BETWEEN 0 AND amount_minor",
            name=op.f("payments_amounts"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "customer_id"],
            ["customers.farm_id", "customers.id"],
            name=op.f("payments_farm_id_customer_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "order_id"],
            ["orders.farm_id", "orders.id"],
            name=op.f("payments_farm_id_order_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("payments_pkey")),
    )
    op.create_index(
        "payments_by_customer",
        "payments",
        ["farm_id", "customer_id", "payment_date", "id"],
        postgresql_include=["kind", "status", "method", "amount_minor"],
    )
    op.create_index(
        "payments_by_date",
        "payments",
        ["farm_id", "payment_date", "id"],
        postgresql_include=["kind", "status", "method", "amount_minor"],
    )
    op.create_index(
        "payments_by_kind",
        "payments",
        ["farm_id", "kind", "payment_date", "id"],
        postgresql_where=sa.text("kind <> 'payment'"),
    )
    op.create_index(
        "payments_by_order",
        "payments",
        ["farm_id", "order_id"],
        postgresql_where=sa.text("order_id IS NOT NULL"),
    )
    op.create_index(
        "payments_unapplied",
        "payments",
        ["farm_id", "customer_id", "payment_date", "id"],
        postgresql_where=sa.text("unapplied_minor > 0"),
    )
    op.create_table(
        "tokens",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("secret_hash", sa.LargeBinary(), nullable=False),
        sa.Column("scopes", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("audiences", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("label", sa.Text()),
        sa.Column("connection_id", sa.Uuid()),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "connection_id"],
            ["connections.farm_id", "connections.id"],
            name=op.f("tokens_farm_id_connection_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "user_id"],
            ["users.farm_id", "users.id"],
            name=op.f("tokens_farm_id_user_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("tokens_pkey")),
        sa.UniqueConstraint("secret_hash", name=op.f("tokens_secret_hash_key")),
    )
    op.create_index("tokens_by_user", "tokens", ["farm_id", "user_id"])
    op.create_table(
        "allocations",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("order_id", sa.Uuid(), nullable=False),
        sa.Column("payment_id", sa.Uuid(), nullable=False),
        sa.Column("amount_minor", sa.BigInteger(), nullable=False),
        sa.Column("voided", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("customer_id", sa.Uuid(), nullable=False),
        sa.Column("order_date", sa.Date(), nullable=False),
        sa.Column("due_date", sa.Date(), nullable=False),
        sa.Column("payment_date", sa.Date(), nullable=False),
        sa.Column(
            "waited_from",
            sa.Date(),
            sa.Computed("LEAST(order_date, payment_date)", persisted=True),
            nullable=False,
        ),
        sa.Column(
            "counts_from",
            sa.Date(),
            sa.Computed("GREATEST(order_date, payment_date)", persisted=True),
            nullable=False,
        ),
        sa.CheckConstraint("amount_minor > 0", name=op.f("allocations_positive")),
        sa.ForeignKeyConstraint(
            ["farm_id", "order_id"],
            ["orders.farm_id", "orders.id"],
            name=op.f("allocations_farm_id_order_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "payment_id"],
            ["payments.farm_id", "payments.id"],
            name=op.f("allocations_farm_id_payment_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "order_id", "payment_id", name=op.f("allocations_pkey")),
    )
    op.create_index("allocations_by_payment", "allocations", ["farm_id", "payment_id"])
    op.create_index(
        "allocations_by_wait",
        "allocations",
        ["farm_id", "counts_from", "waited_from"],
        postgresql_where=sa.text("NOT voided AND waited_from < counts_from"),
        postgresql_include=["customer_id", "order_date", "due_date", "amount_minor"],
    )
    op.create_table(
        "refund_allocations",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("refund_id", sa.Uuid(), nullable=False),
        sa.Column("payment_id", sa.Uuid(), nullable=False),
        sa.Column("amount_minor", sa.BigInteger(), nullable=False),
        sa.Column("customer_id", sa.Uuid(), nullable=False),
        sa.Column("refund_date", sa.Date(), nullable=False),
        sa.Column("payment_date", sa.Date(), nullable=False),
        sa.CheckConstraint(
            "amount_minor > 0 AND payment_date <= refund_date",
            name=op.f("refund_allocations_positive"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "payment_id"],
            ["payments.farm_id", "payments.id"],
            name=op.f("refund_allocations_farm_id_payment_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "refund_id"],
            ["payments.farm_id", "payments.id"],
            name=op.f("refund_allocations_farm_id_refund_id_fkey"),
        ),
        sa.PrimaryKeyConstraint(
            "farm_id", "refund_id", "payment_id", name=op.f("refund_allocations_pkey")
        ),
    )
    op.create_index(
        "refund_allocations_by_payment", "refund_allocations", ["farm_id", "payment_id"]
    )
    op.create_table(
        "stock_movements",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("lot_id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("movement_date", sa.Date(), nullable=False),
        sa.Column("change", sa.BigInteger(), nullable=False),
        sa.Column("order_id", sa.Uuid()),
        sa.Column("reason", sa.Text()),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "lot_id"],
            ["egg_lots.farm_id", "egg_lots.id"],
            name=op.f("stock_movements_farm_id_lot_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "order_id"],
            ["orders.farm_id", "orders.id"],
            name=op.f("stock_movements_farm_id_order_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("stock_movements_pkey")),
    )
    op.create_index("stock_movements_by_lot", "stock_movements", ["farm_id", "lot_id", "id"])
    op.create_index(
        "stock_movements_by_order",
        "stock_movements",
        ["farm_id", "order_id"],
        postgresql_where=sa.text("order_id IS NOT NULL"),
    )
    op.create_index(
        "order_lines_by_product",
        "order_lines",
        ["farm_id", "product_id"],
        postgresql_where=sa.text("product_id IS NOT NULL"),
    )
    op.create_index(
        "order_lines_by_grade",
        "order_lines",
        ["farm_id", "grade_id"],
        postgresql_where=sa.text("grade_id IS NOT NULL"),
    )
    op.create_index(
        "entry_grades_by_grade",
        "entry_grades",
        ["farm_id", "grade_id"],
        postgresql_where=sa.text("grade_id IS NOT NULL"),
    )
