from sqlalchemy import BigInteger, Boolean, Date, Integer, Text, Uuid

from cluckwork.db.schema.base import (
    check,
    computed,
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

# Maintained by each write. The row is also the lock on the customer's orders and payments.
balances = farm_table(
    "balances",
    required("customer_id", Uuid),
    required("confirmed_orders", Integer, "0"),
    required("confirmed_minor", BigInteger, "0"),
    required("paid_minor", BigInteger, "0"),
    required("credited_minor", BigInteger, "0"),
    required("refunded_minor", BigInteger, "0"),
    # Outstanding, negated: "largest first, then by id" is then one ascending index range.
    computed(
        "standing_minor",
        BigInteger,
        "paid_minor - confirmed_minor + (credited_minor - refunded_minor)",
    ),
    refers("customer_id", "customers", ondelete="CASCADE"),
    index(
        "balances_by_standing",
        "standing_minor",
        "customer_id",
        where="confirmed_orders > 0 OR standing_minor <> 0",
    ),
    key=("customer_id",),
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

# Payments, credit notes and refunds, told apart by `kind`.
payments = farm_table(
    "payments",
    required("customer_id", Uuid),
    required("kind", Text),
    required("status", Text, "'recorded'"),
    required("payment_date", Date),
    required("amount_minor", BigInteger),
    # The customer's credit: what no order or refund has taken yet.
    required("unapplied_minor", BigInteger),
    optional("method", Text),
    optional("order_id", Uuid),  # The order that was named, if any.
    optional("reference", Text),
    optional("note", Text),
    optional("reason", Text),
    optional("void_reason", Text),
    created_at(),
    check("amounts", "amount_minor > 0 AND unapplied_minor BETWEEN 0 AND amount_minor"),
    refers("customer_id", "customers"),
    refers("order_id", "orders"),
    index("payments_by_date", "payment_date", "id", include="kind status method amount_minor"),
    index(
        "payments_by_customer",
        "customer_id",
        "payment_date",
        "id",
        include="kind status method amount_minor",
    ),
    index("payments_unapplied", "customer_id", "payment_date", "id", where="unapplied_minor > 0"),
    index("payments_by_kind", "kind", "payment_date", "id", where="kind <> 'payment'"),
    index("payments_by_order", "order_id", where="order_id IS NOT NULL"),  # For deleting a draft.
)

# What a payment or credit note put against an order. The customer and dates are copies, which
# is safe because neither record can be edited, and lets a past date's aging read one index.
allocations = farm_table(
    "allocations",
    required("order_id", Uuid),
    required("payment_id", Uuid),
    required("amount_minor", BigInteger),
    required("voided", Boolean, "false"),
    required("customer_id", Uuid),
    required("order_date", Date),
    required("due_date", Date),
    required("payment_date", Date),
    computed("waited_from", Date, "LEAST(order_date, payment_date)"),
    computed("counts_from", Date, "GREATEST(order_date, payment_date)"),
    check("positive", "amount_minor > 0"),
    refers("order_id", "orders"),
    refers("payment_id", "payments"),
    index("allocations_by_payment", "payment_id"),
    index(
        "allocations_by_wait",
        "counts_from",
        "waited_from",
        include="customer_id order_date due_date amount_minor",
        where="NOT voided AND waited_from < counts_from",
    ),
    key=("order_id", "payment_id"),
)

# Which payments and credit notes a standing refund returned.
refund_allocations = farm_table(
    "refund_allocations",
    required("refund_id", Uuid),
    required("payment_id", Uuid),
    required("amount_minor", BigInteger),
    required("customer_id", Uuid),
    required("refund_date", Date),
    required("payment_date", Date),
    check("positive", "amount_minor > 0 AND payment_date <= refund_date"),
    refers("refund_id", "payments"),
    refers("payment_id", "payments"),
    index("refund_allocations_by_payment", "payment_id"),
    key=("refund_id", "payment_id"),
)
