"""Money as spreadsheets. `payments` has the columns that its import reads."""

from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.messages import msg

CUSTOMER_JOIN = join("customers", "c", "r.customer_id")
NUMBER = "coalesce({0}.external_reference, {0}.reference)"

PAYMENTS = DataSet(
    name="payments",
    about=msg("Payments, credit notes and refunds."),
    table="payments",
    columns=f"""r.id, r.kind, r.status, r.customer_id, c.name AS customer, o.id AS invoice_id,
            {NUMBER.format("o")} AS invoice, r.payment_date AS date, r.amount_minor, {CURRENCY},
            r.method, r.reference, r.reason, r.note, r.void_reason, r.returned_on, r.assumed,
            r.number, r.tax_minor""",
    order="r.payment_date, r.id",
    dated_by="r.payment_date",
    joins=CUSTOMER_JOIN + join("orders", "o", "r.order_id AND o.status = 'confirmed'"),
)
BALANCES = DataSet(
    name="balances",
    about=msg("What each customer owes now, largest first."),
    table="balances",
    columns=f"""r.customer_id, c.name AS customer, r.confirmed_minor AS confirmed_total_minor,
            r.paid_minor, r.credited_minor, r.refunded_minor,
            -r.standing_minor AS outstanding_minor, {CURRENCY}""",
    order="r.standing_minor, r.customer_id",
    joins=CUSTOMER_JOIN,
)
ALLOCATIONS = DataSet(
    name="allocations",
    about=msg("Which money settled which order, and from which day."),
    table="allocations",
    columns=f"""r.payment_id, o.id AS order_id, {NUMBER.format("o")} AS invoice, r.customer_id,
            r.payment_date, r.amount_minor, {CURRENCY}, r.voided, r.counts_from""",
    order="r.debt_id, r.payment_id, r.counts_from, r.named",
    dated_by="r.counts_from",
    joins=" JOIN orders o ON o.farm_id = :farm AND o.id = r.debt_id",
)
