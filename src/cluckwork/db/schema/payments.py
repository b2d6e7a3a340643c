from sqlalchemy import BigInteger, Boolean, Column, Computed, Date, Integer, Numeric, Text, Uuid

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

_SUMS = (
    "confirmed_minor",
    "opening_minor",  # Opening debts less opening credits.
    "paid_minor",
    "returned_minor",
    "credited_minor",
    "written_off_minor",
    "refunded_minor",
)

# Maintained by each write. The row is also the lock on the customer's orders and payments.
balances = farm_table(
    "balances",
    required("customer_id", Uuid),
    required("confirmed_orders", Integer, "0"),
    *[required(name, BigInteger, "0") for name in _SUMS],
    # Outstanding, negated: "largest first, then by id" is then one ascending index range.
    computed(
        "standing_minor",
        BigInteger,
        "paid_minor - returned_minor - confirmed_minor + (credited_minor - refunded_minor)"
        " + (written_off_minor - opening_minor)",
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
balances.info["added_on_merge"] = ("confirmed_orders", *_SUMS)

# Payments, credit notes, refunds, write-offs and opening credits, told apart by `kind`.
payments = farm_table(
    "payments",
    required("customer_id", Uuid),
    required("kind", Text),
    required("status", Text, "'recorded'"),
    required("payment_date", Date),
    optional("returned_on", Date),
    required("amount_minor", BigInteger),
    required("tax_minor", BigInteger, "0"),  # The part of a credit note that is tax.
    # The customer's credit: what no order or refund has taken yet.
    required("unapplied_minor", BigInteger),
    # The part of a refund that is owed again, since the payment behind it was returned.
    required("open_minor", BigInteger, "0"),
    optional("method", Text),
    optional("order_id", Uuid),  # The order that was named, if any.
    optional("number", Text),  # A credit note's.
    # An import called its order paid without saying when. The real payment takes its place.
    required("assumed", Boolean, "false"),
    optional("reference", Text),
    # A column, because under row security no index serves a condition on `lower(reference)`.
    Column("reference_key", Text, Computed("lower(replace(reference, ' ', ''))", persisted=True)),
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
    index("payments_open", "customer_id", where="open_minor > 0"),
    index("payments_by_kind", "kind", "payment_date", "id", where="kind <> 'payment'"),
    index("payments_by_status", "status", "payment_date", "id", where="status <> 'recorded'"),
    index("payments_returned", "returned_on", where="returned_on IS NOT NULL"),
    index("payments_by_reference", "reference_key", where="reference_key IS NOT NULL"),
    index("payments_by_number", "number", where="number IS NOT NULL", unique=True),
    index("payments_by_order", "order_id", where="order_id IS NOT NULL"),
)

# All-time sums of the payments that are not voided. A group may be spread over several rows.
payment_totals = farm_table(
    "payment_totals",
    required("kind", Text),
    optional("method", Text),
    required("status", Text),
    required("amount_minor", Numeric),
)

# Money going to a debt on a day or, if negative, leaving it. The debt is an order or a refund, or
# the payment itself once it is returned. The customer and dates are copies of those records', so
# that a past date's aging reads one index.
allocations = farm_table(
    "allocations",
    required("debt_id", Uuid),
    required("payment_id", Uuid),
    required("counts_from", Date),
    required("named", Boolean),  # False if the money went there automatically.
    required("amount_minor", BigInteger),
    required("voided", Boolean, "false"),
    required("customer_id", Uuid),
    required("debt_date", Date),
    required("due_date", Date),
    required("payment_date", Date),
    computed("waited_from", Date, "LEAST(debt_date, payment_date)"),
    check("not_zero", "amount_minor <> 0"),
    refers("payment_id", "payments"),
    index("allocations_by_payment", "payment_id"),
    index("allocations_by_customer", "customer_id", "counts_from", include="named voided"),
    index(
        "allocations_by_wait",
        "counts_from",
        "waited_from",
        include="customer_id debt_date due_date payment_date amount_minor",
        where="NOT voided AND waited_from < counts_from",
    ),
    key=("debt_id", "payment_id", "counts_from", "named"),
)

# What a credit note takes back from each order, by tax rate. Untaxed lines have no percent.
credit_taxes = farm_table(
    "credit_taxes",
    required("payment_id", Uuid),
    optional("order_id", Uuid),  # None for an imported note that stated its tax and no invoice.
    optional("tax_rate_id", Uuid),
    optional("tax_percent", Numeric),
    required("net_minor", BigInteger),
    required("tax_minor", BigInteger),
    refers("payment_id", "payments", ondelete="CASCADE"),
    refers("order_id", "orders"),
    index("credit_taxes_by_payment", "payment_id"),
    index("credit_taxes_by_order", "order_id"),
)

# The goods on a credit note, each from one line of an order.
credit_lines = farm_table(
    "credit_lines",
    required("payment_id", Uuid),
    required("position", Integer),
    required("order_id", Uuid),
    required("order_position", Integer),
    required("quantity", Numeric),  # In eggs, if the order's line is counted in eggs.
    required("charged_minor", BigInteger),  # Their share of what the line charged, with its tax.
    required("amount_minor", BigInteger),  # What was credited, which a given price may change.
    required("restocked", Boolean),
    refers("payment_id", "payments", ondelete="CASCADE"),
    refers("order_id", "orders"),
    index("credit_lines_by_order", "order_id", "order_position"),
    key=("payment_id", "position"),
)
