"""Money as spreadsheets. `payments` has the columns that its import reads."""

from cluckwork.commerce.receivables.statement import ALL_ENTRIES
from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.messages import msg

CUSTOMER_JOIN = join("customers", "c", "r.customer_id")
NUMBER = "coalesce({0}.external_reference, {0}.invoice_number, {0}.reference)"

_AS_OF = "CAST(:as_of AS date)"
_NOTE_JOIN = " JOIN payments p ON p.farm_id = :farm AND p.id = r.payment_id"
_OF_NOTE = f"""r.payment_id, p.number, p.status, p.payment_date AS date, r.order_id,
               {NUMBER.format("o")} AS invoice"""

PAYMENTS = DataSet(
    name="payments",
    about=msg("Payments, credit notes, refunds, write-offs and opening credits."),
    table="payments",
    columns=f"""r.id, r.kind, r.status, r.customer_id, c.name AS customer, o.id AS invoice_id,
                {NUMBER.format("o")} AS invoice, r.payment_date AS date, r.amount_minor, {CURRENCY},
                r.method, r.reference, r.reason, r.note, r.void_reason, r.returned_on, r.assumed,
                r.number, r.tax_minor""",
    order="r.payment_date, r.id",
    dated_by="r.payment_date",
    # Money that was paid on an order since voided is the customer's, and names no order.
    joins=CUSTOMER_JOIN + join("orders", "o", "r.order_id AND o.status = 'confirmed'"),
)


def _sum_of(kind: str, name: str, sign: str = "") -> str:
    return f"{sign}coalesce(sum(minor) FILTER (WHERE kind = '{kind}'), 0) AS {name}_minor"


BALANCES = DataSet(
    name="balances",
    about=msg("What each customer owed at the close of the last day, largest first."),
    table=f"""(
        SELECT b.farm_id, b.customer_id, {_sum_of("order", "confirmed_total")},
               {_sum_of("payment", "paid", "-")}, {_sum_of("credit_note", "credited", "-")},
               {_sum_of("refund", "refunded")}, {_sum_of("opening_balance", "brought_forward")},
               {_sum_of("returned_payment", "returned")},
               {_sum_of("write_off", "written_off", "-")},
               coalesce(sum(minor), 0) AS outstanding_minor
        FROM balances b LEFT JOIN {ALL_ENTRIES.format("")}
            ON e.customer_id = b.customer_id AND e.day <= {_AS_OF}
        WHERE b.farm_id = :farm GROUP BY b.farm_id, b.customer_id)""",
    columns=f"""r.customer_id, c.name AS customer, r.confirmed_total_minor, r.paid_minor,
                r.credited_minor, r.refunded_minor, r.outstanding_minor, {CURRENCY},
                r.brought_forward_minor, r.returned_minor, r.written_off_minor,
                {_AS_OF} AS as_of""",
    order="r.outstanding_minor DESC, r.customer_id",
    joins=CUSTOMER_JOIN,
)
ALLOCATIONS = DataSet(
    name="allocations",
    about=msg("Which money settled which order from which day. A minus took it off again."),
    table="allocations",
    columns=f"""r.payment_id, o.id AS order_id, {NUMBER.format("o")} AS invoice, r.customer_id,
                r.payment_date, r.amount_minor, {CURRENCY}, r.voided, r.counts_from""",
    order="r.debt_id, r.payment_id, r.counts_from, r.named",
    dated_by="r.counts_from",
    joins=" JOIN orders o ON o.farm_id = :farm AND o.id = r.debt_id",
)
CREDIT_LINES = DataSet(
    name="returned-goods",
    about=msg("The goods on each credit note. Eggs are counted singly."),
    table="credit_lines",
    columns=f"{_OF_NOTE}, l.product, r.quantity, r.amount_minor, {CURRENCY}, r.restocked",
    order="p.payment_date, r.payment_id, r.position",
    dated_by="p.payment_date",
    joins=f"""{_NOTE_JOIN} {join("orders", "o", "r.order_id")} LEFT JOIN order_lines l
              ON l.farm_id = :farm AND l.order_id = r.order_id AND l.position = r.order_position""",
)
CREDIT_TAXES = DataSet(
    name="credit-taxes",
    about=msg("What each credit note took back from each order, by tax rate."),
    table="credit_taxes",
    columns=f"{_OF_NOTE}, r.tax_percent, r.net_minor, r.tax_minor, {CURRENCY}",
    order="p.payment_date, r.payment_id, r.id",
    dated_by="p.payment_date",
    joins=_NOTE_JOIN + join("orders", "o", "r.order_id"),
)
ALL = (PAYMENTS, BALANCES, ALLOCATIONS, CREDIT_LINES, CREDIT_TAXES)
