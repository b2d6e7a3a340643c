from sqlalchemy import BigInteger, Boolean, Date, Integer, Text, Uuid

from cluckwork.db.schema.base import (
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

customers = named_table(
    "customers",
    optional("phone", Text),
    optional("email", Text),
    optional("address", Text),
    optional("note", Text),
    optional("payment_terms_days", Integer),
    optional("credit_limit_minor", BigInteger),
    index("customers_by_name", "name_key", "id", include="name status"),
)

products = named_table(
    "products",
    optional("price_minor", BigInteger),
    optional("grade_id", Uuid),
    optional("unit_id", Uuid),
    refers("grade_id", "grades"),
    refers("unit_id", "units"),
    index("products_by_name", "name_key", unique=True),
)

orders = farm_table(
    "orders",
    required("reference", Text),
    optional("external_reference", Text),
    required("customer_id", Uuid),
    required("status", Text),
    required("order_date", Date),
    required("due_date", Date),
    # Whether a person chose the date, so that confirming must leave it alone.
    required("backdated", Boolean, "false"),
    required("due_date_chosen", Boolean, "false"),
    required("eggs", BigInteger),
    required("total_minor", BigInteger),
    # Still to pay. Zero unless the order is confirmed.
    required("open_minor", BigInteger, "0"),
    optional("discount_reason", Text),
    optional("discount_note", Text),
    optional("note", Text),
    optional("void_reason", Text),
    version(),
    created_at(),
    check("open_within_total", "open_minor BETWEEN 0 AND total_minor"),
    refers("customer_id", "customers"),
    index("orders_by_reference", "reference", unique=True),
    index(
        "orders_by_external_reference",
        "external_reference",
        where="external_reference IS NOT NULL",
        unique=True,
    ),
    index("orders_by_date", "order_date", "id", include="status customer_id total_minor eggs"),
    index("orders_by_customer", "customer_id", "order_date", "id", include="status total_minor"),
    index("orders_by_status", "status", "order_date", "id", where="status <> 'confirmed'"),
    index("orders_open_by_date", "order_date", "id", where="open_minor > 0"),
    index(
        "orders_open_by_customer",
        "customer_id",
        "due_date",
        "order_date",
        "id",
        include="open_minor",
        where="open_minor > 0",
    ),
)

order_lines = farm_table(
    "order_lines",
    required("order_id", Uuid),
    required("position", Integer),
    optional("product_id", Uuid),  # None on an imported invoice that had only an amount.
    required("product", Text),
    optional("grade_id", Uuid),
    required("quantity", Integer),
    optional("unit", Text),
    optional("eggs_per_unit", Integer),
    optional("list_price_minor", BigInteger),
    required("unit_price_minor", BigInteger),
    # The order's date while it is confirmed, so that summaries by product need no join.
    optional("sold_on", Date),
    check("positive", "quantity > 0 AND unit_price_minor >= 0"),
    refers("order_id", "orders", ondelete="CASCADE"),
    refers("product_id", "products"),
    refers("grade_id", "grades"),
    index("order_lines_by_product", "product_id", where="product_id IS NOT NULL"),
    index("order_lines_by_grade", "grade_id", where="grade_id IS NOT NULL"),
    index(
        "order_lines_sold",
        "sold_on",
        include="product_id grade_id quantity eggs_per_unit unit_price_minor",
        where="sold_on IS NOT NULL",
    ),
    key=("order_id", "position"),
)
