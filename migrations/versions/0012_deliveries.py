"""Standing orders, deliveries and returnable crates."""

from alembic import op

from cluckwork.db.row_security import confine_to_farm

revision = "0012"
down_revision = "0011"


def refers(table: str, column: str, target: str, on_delete: str = "NO ACTION") -> str:
    return (
        f"CONSTRAINT {table}_farm_id_{column}_fkey FOREIGN KEY (farm_id, {column}) "
        f"REFERENCES {target} (farm_id, id) ON DELETE {on_delete}"
    )


TABLES = {
    "standing_orders": f"""
        id uuid NOT NULL,
        customer_id uuid NOT NULL,
        status text NOT NULL,
        weekdays text[] NOT NULL,
        every_weeks integer NOT NULL,
        date_from date NOT NULL,
        date_to date,
        skipped date[] NOT NULL,
        note text,
        drafted_through date NOT NULL,
        version integer NOT NULL DEFAULT 1,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (farm_id, id),
        {refers("standing_orders", "customer_id", "customers")}
    """,
    "standing_order_lines": f"""
        standing_order_id uuid NOT NULL,
        position integer NOT NULL,
        product_id uuid NOT NULL,
        quantity numeric NOT NULL,
        unit_id uuid,
        unit_price_minor bigint,
        PRIMARY KEY (farm_id, standing_order_id, position),
        {refers("standing_order_lines", "standing_order_id", "standing_orders", "CASCADE")},
        {refers("standing_order_lines", "product_id", "products")},
        {refers("standing_order_lines", "unit_id", "units")}
    """,
    "standing_drafts": f"""
        standing_order_id uuid NOT NULL,
        day date NOT NULL,
        order_id uuid NOT NULL,
        order_version integer NOT NULL,
        PRIMARY KEY (farm_id, standing_order_id, day),
        {refers("standing_drafts", "standing_order_id", "standing_orders", "CASCADE")}
    """,
    "deliveries": f"""
        order_id uuid NOT NULL,
        payment_id uuid,
        crates_out integer NOT NULL,
        crates_back integer NOT NULL,
        crates_adjusted bigint NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (farm_id, order_id),
        {refers("deliveries", "order_id", "orders")}
    """,
    "crate_counts": f"""
        customer_id uuid NOT NULL,
        crates bigint NOT NULL,
        PRIMARY KEY (farm_id, customer_id),
        {refers("crate_counts", "customer_id", "customers", "CASCADE")}
    """,
}
INDEXES = [
    "CREATE INDEX standing_orders_by_customer ON standing_orders (farm_id, customer_id, id)",
    "CREATE UNIQUE INDEX standing_drafts_by_order ON standing_drafts (farm_id, order_id)",
]


def upgrade() -> None:
    for table, columns in TABLES.items():
        op.execute(f"CREATE TABLE {table} (farm_id uuid NOT NULL, {columns})")
        for statement in confine_to_farm(table):
            op.execute(statement)
    for statement in INDEXES:
        op.execute(statement)
