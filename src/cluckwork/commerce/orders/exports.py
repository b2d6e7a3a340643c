"""Orders as spreadsheets. `invoices` has the columns that its import reads."""

from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.messages import msg

CUSTOMER_JOIN = join("customers", "c", "r.customer_id")
NUMBER = "coalesce({0}.invoice_number, {0}.external_reference, {0}.reference)"

INVOICES = DataSet(
    name="invoices",
    about=msg("Every order, a row for each line."),
    table="orders",
    columns=f"""r.id, {NUMBER.format("r")} AS number, r.status, r.customer_id, c.name AS customer,
            r.order_date AS date, r.due_date, l.product_id,
            CASE WHEN l.product_id IS NOT NULL THEN l.product END AS product,
            l.quantity, l.unit, l.eggs_per_unit, l.unit_price_minor,
            l.net_minor AS amount_minor, {CURRENCY}, r.note""",
    order="r.order_date, r.id, l.position",
    dated_by="r.order_date",
    joins=f"{CUSTOMER_JOIN} JOIN order_lines l ON l.farm_id = :farm AND l.order_id = r.id",
)
ORDERS = DataSet(
    name="orders",
    about=msg("Every order in one row, with its total and what is outstanding."),
    table="orders",
    columns=f"""r.id, r.reference, r.external_reference, r.status,
            r.customer_id, c.name AS customer,
            r.order_date, r.due_date, r.eggs, r.total_minor,
            CASE r.status WHEN 'confirmed' THEN r.open_minor END AS outstanding_minor, {CURRENCY},
            r.discount_reason, r.discount_note, r.note, r.void_reason""",
    order="r.order_date, r.id",
    dated_by="r.order_date",
    joins=CUSTOMER_JOIN,
)
