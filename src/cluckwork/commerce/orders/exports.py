"""Orders as spreadsheets. `invoices` has the columns that its import reads."""

from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.messages import msg

CUSTOMER_JOIN = join("customers", "c", "r.customer_id")
NUMBER = "coalesce({0}.invoice_number, {0}.external_reference, {0}.reference)"

# An opening balance has no lines, and gets one row all the same.
_LINES = "LEFT JOIN (SELECT * FROM order_lines WHERE farm_id = :farm) l ON l.order_id = r.id"

INVOICES = DataSet(
    name="invoices",
    about=msg("Every order, a row for each line."),
    table="orders",
    columns=f"""r.id, {NUMBER.format("r")} AS number, r.status, r.customer_id, c.name AS customer,
            r.order_date AS date, r.due_date, l.product_id,
            CASE WHEN l.product_id IS NOT NULL THEN l.product END AS product,
            trim_scale(l.quantity) AS quantity, l.unit, l.eggs_per_unit, l.unit_price_minor,
            coalesce(l.net_minor, r.total_minor) AS amount_minor, {CURRENCY}, r.note,
            CASE WHEN r.opening THEN 'opening_balance' ELSE 'invoice' END AS kind,
            CASE WHEN l.product_id IS NULL THEN l.product END AS description,
            nullif(l.tax_minor, 0) AS tax_minor, trim_scale(l.tax_percent) AS tax_percent""",
    order="r.order_date, r.id, l.position",
    dated_by="r.order_date",
    joins=f"{CUSTOMER_JOIN} {_LINES}",
)
# What was settled only after the export's last day was still outstanding on it.
_SETTLED_LATER = """
    (SELECT coalesce(sum(amount_minor), 0) FROM allocations
     WHERE farm_id = :farm AND debt_id = r.id AND NOT voided AND counts_from > :as_of)
"""
ORDERS = DataSet(
    name="orders",
    about=msg("Every order in one row, with its total and what is outstanding."),
    table="orders",
    columns=f"""r.id, r.reference, r.external_reference, r.status,
            r.customer_id, c.name AS customer,
            r.order_date, r.due_date, r.eggs, r.total_minor,
            CASE r.status WHEN 'confirmed' THEN r.open_minor + {_SETTLED_LATER} END
                AS outstanding_minor, {CURRENCY},
            r.discount_reason, r.discount_note, r.note, r.void_reason,
            r.invoice_number, r.opening, r.tax_minor, CAST(:as_of AS date) AS as_of""",
    order="r.order_date, r.id",
    dated_by="r.order_date",
    joins=CUSTOMER_JOIN,
)
