"""What can be exported. The first five have the columns that their imports read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DataSet:
    """`table` is read as `r`. A column named `x_minor` comes out as the decimal amount `x`."""

    about: str
    table: str
    columns: str
    order: str = "r.id"
    dated_by: str | None = None
    joins: str = ""


def _join(table: str, alias: str, id: str) -> str:
    return f" LEFT JOIN {table} {alias} ON {alias}.farm_id = :farm AND {alias}.id = {id}"


_CURRENCY = "CAST(:currency AS text) AS currency"
_NUMBER = "coalesce({0}.external_reference, {0}.reference)"
_CUSTOMER = _join("customers", "c", "r.customer_id")
_FLOCK = _join("flocks", "f", "r.flock_id")

DATA_SETS = {
    "customers": DataSet(
        "Customers, with their contact details, terms and limits.",
        "customers",
        f"""r.id, r.name, r.phone, r.email, r.address, r.note, r.payment_terms_days,
            r.credit_limit_minor, {_CURRENCY}, r.status""",
        order="r.name_key, r.id",
    ),
    "products": DataSet(
        "Products and their list prices.",
        "products",
        f"""r.id, r.name, r.price_minor, {_CURRENCY}, g.name AS grade, u.name AS unit,
            u.eggs AS eggs_per_unit, r.status""",
        order="r.name_key",
        joins=_join("grades", "g", "r.grade_id") + _join("units", "u", "r.unit_id"),
    ),
    "invoices": DataSet(
        "Every order, a row for each line.",
        "orders",
        f"""r.id, {_NUMBER.format("r")} AS number, r.status, r.customer_id, c.name AS customer,
            r.order_date AS date, r.due_date, l.product_id,
            CASE WHEN l.product_id IS NOT NULL THEN l.product END AS product,
            l.quantity, l.unit, l.eggs_per_unit, l.unit_price_minor,
            l.quantity * l.unit_price_minor AS amount_minor, {_CURRENCY}, r.note""",
        order="r.order_date, r.id, l.position",
        dated_by="r.order_date",
        joins=f"{_CUSTOMER} JOIN order_lines l ON l.farm_id = :farm AND l.order_id = r.id",
    ),
    "payments": DataSet(
        "Payments, credit notes and refunds.",
        "payments",
        f"""r.id, r.kind, r.status, r.customer_id, c.name AS customer, o.id AS invoice_id,
            {_NUMBER.format("o")} AS invoice, r.payment_date AS date, r.amount_minor, {_CURRENCY},
            r.method, r.reference, r.reason, r.note, r.void_reason""",
        order="r.payment_date, r.id",
        dated_by="r.payment_date",
        # Money that was paid on an order since voided is the customer's, and names no order.
        joins=_CUSTOMER + _join("orders", "o", "r.order_id AND o.status = 'confirmed'"),
    ),
    "daily-entries": DataSet(
        "Daily entries, with a column of eggs for each grade.",
        "daily_entries",
        """r.id, r.status, f.name AS flock, r.entry_date AS date, r.total_eggs, r.cracked, r.dirty,
           r.discarded, r.deaths, {grades} r.note, f.placement_date, f.initial_count""",
        order="r.entry_date, r.id",
        dated_by="r.entry_date",
        joins=_FLOCK,
    ),
    "orders": DataSet(
        "Every order in one row, with its total and what is outstanding.",
        "orders",
        f"""r.id, r.reference, r.external_reference, r.status, r.customer_id, c.name AS customer,
            r.order_date, r.due_date, r.eggs, r.total_minor,
            CASE r.status WHEN 'confirmed' THEN r.open_minor END AS outstanding_minor, {_CURRENCY},
            r.discount_reason, r.discount_note, r.note, r.void_reason""",
        order="r.order_date, r.id",
        dated_by="r.order_date",
        joins=_CUSTOMER,
    ),
    "balances": DataSet(
        "What each customer owes now, largest first.",
        "balances",
        f"""r.customer_id, c.name AS customer, r.confirmed_minor AS confirmed_total_minor,
            r.paid_minor, r.credited_minor, r.refunded_minor,
            -r.standing_minor AS outstanding_minor, {_CURRENCY}""",
        order="r.standing_minor, r.customer_id",
        joins=_CUSTOMER,
    ),
    "allocations": DataSet(
        "Which payment or credit note settled which order.",
        "allocations",
        f"""r.payment_id, r.order_id, {_NUMBER.format("o")} AS invoice, r.customer_id,
            r.payment_date, r.amount_minor, {_CURRENCY}, r.voided""",
        order="r.order_id, r.payment_id",
        dated_by="r.payment_date",
        joins=_join("orders", "o", "r.order_id"),
    ),
    "grades": DataSet("Egg grades.", "grades", "r.id, r.name, r.status"),
    "units": DataSet("Units, and the eggs in each.", "units", "r.id, r.name, r.eggs, r.status"),
    "flocks": DataSet(
        "Flocks and their live birds.",
        "flocks",
        """r.id, r.name, r.breed, r.placement_date, r.depleted_on, r.initial_count, r.live_birds,
           r.status""",
    ),
    "bird-movements": DataSet(
        "Culls and adjustments of a flock's count.",
        "bird_movements",
        "r.id, r.flock_id, f.name AS flock, r.kind, r.movement_date AS date, r.change, r.reason",
        dated_by="r.movement_date",
        joins=_FLOCK,
    ),
    "withdrawals": DataSet(
        "Medicine withdrawals.",
        "withdrawals",
        """r.id, r.status, r.flock_id, f.name AS flock, r.date_from, r.date_to, r.medicine, r.note,
           r.void_reason""",
        joins=_FLOCK,
    ),
    "egg-lots": DataSet(
        "Lots, and the eggs left in each.",
        "egg_lots",
        """r.id, g.name AS grade, r.source, r.flock_id, f.name AS flock, r.entry_id, r.laid_on,
           r.quantity, r.withheld, r.note""",
        order="r.laid_on, r.id",
        dated_by="r.laid_on",
        joins=_FLOCK + _join("grades", "g", "r.grade_id"),
    ),
    "stock-movements": DataSet(
        "Every movement of eggs into or out of a lot.",
        "stock_movements",
        "r.id, r.lot_id, r.kind, r.movement_date AS date, r.change, r.order_id, r.reason",
        dated_by="r.movement_date",
    ),
    "audit": DataSet(
        "Who did what to which record, and when.",
        "audit_events",
        "r.id, r.created_at, r.user_name, r.via, r.app_name, r.kind, r.record_id, r.action",
        dated_by="CAST(r.created_at AT TIME ZONE :timezone AS date)",
    ),
}
