from sqlalchemy import BigInteger, Boolean, Date, Integer, Numeric, Text, Uuid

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
    optional("route", Text),
    optional("stop", Integer),
    optional("language", Text),
    optional("tax_number", Text),
    optional("tax_exempt", Boolean),
    optional("merged_into", Uuid),  # The customer that this one's id and name now find.
    refers("merged_into", "customers"),
    index("customers_merged", "merged_into", where="merged_into IS NOT NULL"),
    index("customers_by_name", "name_key", "id", include="name status"),
)

tax_rates = named_table(
    "tax_rates",
    required("percent", Numeric),
    index("tax_rates_by_name", "name_key", unique=True),
)

products = named_table(
    "products",
    optional("price_minor", BigInteger),  # The list price before any that has a date.
    optional("grade_id", Uuid),
    optional("unit_id", Uuid),
    optional("own_unit", Text),  # Of goods that are not counted in eggs.
    optional("tax_rate_id", Uuid),
    refers("tax_rate_id", "tax_rates"),
    refers("grade_id", "grades"),
    refers("unit_id", "units"),
    index("products_by_name", "name_key", unique=True),
)

prices = farm_table(
    "prices",
    required("product_id", Uuid),
    optional("customer_id", Uuid),  # None for a list price.
    required("date_from", Date),
    optional("price_minor", BigInteger),  # None sends the customer back to the list price.
    check("priced", "price_minor IS NOT NULL OR customer_id IS NOT NULL"),
    refers("product_id", "products", ondelete="CASCADE"),
    refers("customer_id", "customers", ondelete="CASCADE"),
    index("prices_listed", "product_id", "date_from", where="customer_id IS NULL", unique=True),
    index(
        "prices_by_customer",
        "customer_id",
        "product_id",
        "date_from",
        where="customer_id IS NOT NULL",
        unique=True,
    ),
    index("prices_by_product", "product_id", "date_from", "id"),
    index("prices_by_date", "date_from", "id"),
)

# The last number given, for invoices and for credit notes.
number_series = farm_table(
    "number_series", required("series", Text), required("last", Integer), key=("series",)
)

orders = farm_table(
    "orders",
    required("reference", Text),
    optional("external_reference", Text),
    optional("invoice_number", Text),  # From confirming. An imported order has none.
    required("opening", Boolean, "false"),  # A debt from earlier books: no lines, and no sale.
    required("customer_id", Uuid),
    required("status", Text),
    required("order_date", Date),
    required("due_date", Date),
    # Whether a person chose the date, so that confirming must leave it alone.
    required("backdated", Boolean, "false"),
    required("due_date_chosen", Boolean, "false"),
    required("eggs", BigInteger),
    required("total_minor", BigInteger),
    required("tax_minor", BigInteger, "0"),  # Part of the total.
    required("tax_included", Boolean, "false"),  # In its lines' prices.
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
    index(
        "orders_by_invoice_number",
        "invoice_number",
        where="invoice_number IS NOT NULL",
        unique=True,
    ),
    index(
        "orders_by_date",
        "order_date",
        "id",
        include="status customer_id total_minor eggs tax_minor opening",
    ),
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
    optional("flock_id", Uuid),  # That the birds sold came out of.
    required("quantity", Numeric),
    optional("unit", Text),
    optional("eggs_per_unit", Integer),
    optional("eggs", BigInteger),
    optional("list_price_minor", BigInteger),
    required("unit_price_minor", Numeric),  # An imported one may be finer than a minor unit.
    optional("tax_rate_id", Uuid),
    optional("tax_percent", Numeric),
    required("net_minor", BigInteger),
    required("tax_minor", BigInteger, "0"),  # Its share of the tax at its rate.
    required("stated", Boolean, "false"),  # The amounts are another program's, not our own sums.
    # The order's date while it is confirmed, so that summaries by product need no join.
    optional("sold_on", Date),
    check("positive", "quantity > 0 AND unit_price_minor >= 0"),
    refers("order_id", "orders", ondelete="CASCADE"),
    refers("product_id", "products"),
    refers("grade_id", "grades"),
    refers("flock_id", "flocks"),
    refers("tax_rate_id", "tax_rates"),
    index("order_lines_by_flock", "flock_id", where="flock_id IS NOT NULL"),
    index("order_lines_by_tax_rate", "tax_rate_id", where="tax_rate_id IS NOT NULL"),
    index("order_lines_by_product", "product_id", where="product_id IS NOT NULL"),
    index("order_lines_by_grade", "grade_id", where="grade_id IS NOT NULL"),
    index(
        "order_lines_sold",
        "sold_on",
        include="product_id grade_id quantity eggs net_minor tax_rate_id tax_percent tax_minor",
        where="sold_on IS NOT NULL",
    ),
    key=("order_id", "position"),
)
