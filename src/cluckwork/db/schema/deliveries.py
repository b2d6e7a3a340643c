from sqlalchemy import ARRAY, BigInteger, Date, Integer, Numeric, Text, Uuid

from cluckwork.db.schema.base import (
    created_at,
    farm_table,
    index,
    optional,
    refers,
    required,
    version,
)

standing_orders = farm_table(
    "standing_orders",
    required("customer_id", Uuid),
    required("status", Text),
    required("weekdays", ARRAY(Text)),
    required("every_weeks", Integer),
    required("date_from", Date),
    optional("date_to", Date),
    required("skipped", ARRAY(Date)),
    optional("note", Text),
    required("drafted_through", Date),  # Where catching up starts.
    version(),
    created_at(),
    refers("customer_id", "customers"),
    index("standing_orders_by_customer", "customer_id", "id"),
)

standing_order_lines = farm_table(
    "standing_order_lines",
    required("standing_order_id", Uuid),
    required("position", Integer),
    required("product_id", Uuid),
    required("quantity", Numeric),
    optional("unit_id", Uuid),
    optional("unit_price_minor", BigInteger),  # None follows the price of each draft's date.
    refers("standing_order_id", "standing_orders", ondelete="CASCADE"),
    refers("product_id", "products"),
    refers("unit_id", "units"),
    key=("standing_order_id", "position"),
)

# The key is what makes each draft once. The row outlives its order, so a deleted one stays deleted.
standing_drafts = farm_table(
    "standing_drafts",
    required("standing_order_id", Uuid),
    required("day", Date),
    required("order_id", Uuid),
    required("order_version", Integer),  # As it was made. Any other means that a person edited it.
    refers("standing_order_id", "standing_orders", ondelete="CASCADE"),
    index("standing_drafts_by_order", "order_id", unique=True),
    key=("standing_order_id", "day"),
)

deliveries = farm_table(
    "deliveries",
    required("order_id", Uuid),
    optional("payment_id", Uuid),
    required("crates_out", Integer),
    required("crates_back", Integer),
    required("crates_adjusted", BigInteger),  # By a count at the customer's.
    created_at(),
    refers("order_id", "orders"),
    key=("order_id",),
)

# What each customer holds: the sum over the deliveries of their confirmed orders.
crate_counts = farm_table(
    "crate_counts",
    required("customer_id", Uuid),
    required("crates", BigInteger),
    refers("customer_id", "customers", ondelete="CASCADE"),
    key=("customer_id",),
)
crate_counts.info["added_on_merge"] = ("crates",)
