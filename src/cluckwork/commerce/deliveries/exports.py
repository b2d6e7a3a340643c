"""Standing orders, deliveries and crates as spreadsheets."""

from cluckwork.commerce.orders.exports import CUSTOMER_JOIN, NUMBER
from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.messages import msg

STANDING_ORDERS = DataSet(
    name="standing-orders",
    about=msg("Standing orders, a row for each line."),
    table="standing_orders",
    columns=f"""r.id, r.customer_id, c.name AS customer, r.status,
            array_to_string(r.weekdays, ' ') AS weekdays, r.every_weeks, r.date_from, r.date_to,
            array_to_string(r.skipped, ' ') AS skipped, l.product_id, p.name AS product, l.quantity,
            coalesce(u.name, p.own_unit) AS unit, l.unit_price_minor, {CURRENCY}, r.note""",
    order="r.id, l.position",
    joins=CUSTOMER_JOIN
    + " JOIN standing_order_lines l ON l.farm_id = :farm AND l.standing_order_id = r.id"
    + join("products", "p", "l.product_id")
    + join("units", "u", "l.unit_id"),
)
DELIVERIES = DataSet(
    name="deliveries",
    about=msg("Recorded deliveries, with their crates and the payment collected."),
    table="deliveries",
    columns=f"""r.order_id, {NUMBER.format("o")} AS number, o.status, o.order_date AS date,
            o.customer_id, c.name AS customer, r.payment_id, r.crates_out, r.crates_back,
            r.crates_adjusted""",
    order="o.order_date, r.order_id",
    dated_by="o.order_date",
    joins=join("orders", "o", "r.order_id") + join("customers", "c", "o.customer_id"),
)
CRATES = DataSet(
    name="crates",
    about=msg("The returnable crates that each customer holds."),
    table="crate_counts",
    columns="r.customer_id, c.name AS customer, r.crates",
    order="c.name_key, r.customer_id",
    joins=CUSTOMER_JOIN,
)
