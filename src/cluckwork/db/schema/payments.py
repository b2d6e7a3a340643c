from sqlalchemy import BigInteger, Boolean, Date, Integer, Text, Uuid

from cluckwork.db.schema.base import (
    check,
    computed,
    created_at,
    farm_table,
    index,
    optional,
    refers,
    required,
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
