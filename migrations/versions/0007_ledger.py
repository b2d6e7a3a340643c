"""Dated allocations, returned payments, write-offs, opening balances, and credit notes' parts."""

import sqlalchemy as sa
from alembic import op

from cluckwork.commerce.allocations.comparing import same_aging
from cluckwork.commerce.allocations.rule import Credit, Debt, allocate
from cluckwork.db.database import FARM_ROLE
from cluckwork.db.row_security import confine_to_farm

revision = "0007"
down_revision = "0006"

COLUMNS = """
    ALTER TABLE balances DROP standing_minor,
        ADD opening_minor bigint NOT NULL DEFAULT 0, ADD returned_minor bigint NOT NULL DEFAULT 0,
        ADD written_off_minor bigint NOT NULL DEFAULT 0;
    ALTER TABLE balances ADD standing_minor bigint NOT NULL GENERATED ALWAYS AS (
        paid_minor - returned_minor - confirmed_minor + (credited_minor - refunded_minor)
        + (written_off_minor - opening_minor)) STORED;
    CREATE INDEX balances_by_standing ON balances (farm_id, standing_minor, customer_id)
        WHERE confirmed_orders > 0 OR standing_minor <> 0;

    ALTER TABLE payments
        ADD returned_on date, ADD tax_minor bigint NOT NULL DEFAULT 0,
        ADD open_minor bigint NOT NULL DEFAULT 0, ADD number text,
        ADD assumed boolean NOT NULL DEFAULT false,
        ADD reference_key text GENERATED ALWAYS AS (lower(replace(reference, ' ', ''))) STORED;
    CREATE INDEX payments_open ON payments (farm_id, customer_id) WHERE open_minor > 0;
    CREATE INDEX payments_by_status ON payments (farm_id, status, payment_date, id)
        WHERE status <> 'recorded';
    CREATE INDEX payments_returned ON payments (farm_id, returned_on) WHERE returned_on IS NOT NULL;
    CREATE INDEX payments_by_reference ON payments (farm_id, reference_key)
        WHERE reference_key IS NOT NULL;
    CREATE UNIQUE INDEX payments_by_number ON payments (farm_id, number) WHERE number IS NOT NULL
"""
NEW_TABLES = """
    CREATE TABLE payment_totals (
        farm_id uuid NOT NULL, id uuid NOT NULL, kind text NOT NULL, method text,
        status text NOT NULL, amount_minor numeric NOT NULL,
        PRIMARY KEY (farm_id, id));
    INSERT INTO payment_totals
    SELECT farm_id, gen_random_uuid(), kind, method, status, sum(amount_minor) FROM payments
    WHERE status <> 'voided' GROUP BY farm_id, kind, method, status;

    CREATE TABLE credit_taxes (
        farm_id uuid NOT NULL, id uuid NOT NULL, payment_id uuid NOT NULL, order_id uuid,
        tax_rate_id uuid, tax_percent numeric, net_minor bigint NOT NULL, tax_minor bigint NOT NULL,
        PRIMARY KEY (farm_id, id),
        FOREIGN KEY (farm_id, payment_id) REFERENCES payments (farm_id, id) ON DELETE CASCADE,
        FOREIGN KEY (farm_id, order_id) REFERENCES orders (farm_id, id));
    CREATE INDEX credit_taxes_by_payment ON credit_taxes (farm_id, payment_id);
    CREATE INDEX credit_taxes_by_order ON credit_taxes (farm_id, order_id);
    INSERT INTO credit_taxes
    SELECT farm_id, id, id, order_id, NULL, NULL, amount_minor, 0 FROM payments
    WHERE kind = 'credit_note' AND order_id IS NOT NULL;

    CREATE TABLE credit_lines (
        farm_id uuid NOT NULL, payment_id uuid NOT NULL, position integer NOT NULL,
        order_id uuid NOT NULL, order_position integer NOT NULL, quantity numeric NOT NULL,
        charged_minor bigint NOT NULL, amount_minor bigint NOT NULL, restocked boolean NOT NULL,
        PRIMARY KEY (farm_id, payment_id, position),
        FOREIGN KEY (farm_id, payment_id) REFERENCES payments (farm_id, id) ON DELETE CASCADE,
        FOREIGN KEY (farm_id, order_id) REFERENCES orders (farm_id, id));
    CREATE INDEX credit_lines_by_order ON credit_lines (farm_id, order_id, order_position)
"""
DATED_ALLOCATIONS = """
    CREATE TABLE dated (
        farm_id uuid NOT NULL, debt_id uuid NOT NULL, payment_id uuid NOT NULL,
        counts_from date NOT NULL, named boolean NOT NULL, amount_minor bigint NOT NULL,
        voided boolean NOT NULL DEFAULT false, customer_id uuid NOT NULL, debt_date date NOT NULL,
        due_date date NOT NULL, payment_date date NOT NULL,
        waited_from date NOT NULL GENERATED ALWAYS AS (LEAST(debt_date, payment_date)) STORED);
    INSERT INTO dated
    SELECT a.farm_id, a.order_id, a.payment_id, a.counts_from,
           a.order_id IS NOT DISTINCT FROM p.order_id, a.amount_minor, a.voided, a.customer_id,
           a.order_date, a.due_date, a.payment_date
    FROM allocations a JOIN payments p ON p.farm_id = a.farm_id AND p.id = a.payment_id
    UNION ALL
    SELECT farm_id, refund_id, payment_id, refund_date, false, amount_minor, false, customer_id,
           refund_date, refund_date, payment_date
    FROM refund_allocations;
    DROP TABLE allocations, refund_allocations;
    ALTER TABLE dated RENAME TO allocations;
    ALTER TABLE allocations
        ADD PRIMARY KEY (farm_id, debt_id, payment_id, counts_from, named),
        ADD CONSTRAINT allocations_not_zero CHECK (amount_minor <> 0),
        ADD FOREIGN KEY (farm_id, payment_id) REFERENCES payments (farm_id, id);
    CREATE INDEX allocations_by_payment ON allocations (farm_id, payment_id);
    CREATE INDEX allocations_by_customer ON allocations (farm_id, customer_id, counts_from)
        INCLUDE (named, voided);
    CREATE INDEX allocations_by_wait ON allocations (farm_id, counts_from, waited_from)
        INCLUDE (customer_id, debt_date, due_date, payment_date, amount_minor)
        WHERE NOT voided AND waited_from < counts_from
"""

# Statistics taken from a small book would have Postgres scan whole tables while it grows.
MANY_ACCOUNTS = 100
THEIRS = "farm_id = :farm AND customer_id = :customer"
WITH_AUTOMATIC_MONEY = """
    SELECT farm_id, customer_id FROM payments WHERE unapplied_minor > 0
    UNION SELECT farm_id, customer_id FROM allocations WHERE NOT named AND NOT voided
"""
ACCOUNT = f"""
    SELECT ARRAY(SELECT (id, order_date, due_date, total_minor, false) FROM orders
                 WHERE {THEIRS} AND status = 'confirmed'
                 UNION ALL SELECT (id, payment_date, payment_date, amount_minor, true) FROM payments
                 WHERE {THEIRS} AND status = 'recorded' AND kind = 'refund'),
           ARRAY(SELECT (id, payment_date, amount_minor, order_id) FROM payments
                 WHERE {THEIRS} AND status = 'recorded' AND kind <> 'refund'),
           ARRAY(SELECT (debt_date, due_date, payment_date, counts_from, amount_minor)
                 FROM allocations WHERE {THEIRS} AND NOT voided)
"""
ALLOCATE = """
    INSERT INTO allocations
    VALUES (:farm, :debt_id, :payment_id, :counts_from, :named, :minor, false, :customer,
            :debt_date, :due_date, :payment_date)
"""
SET_LEFT = """
    WITH debt AS (
        UPDATE orders SET open_minor = :open WHERE farm_id = :farm AND id = :id
          AND open_minor <> :open)
    UPDATE payments SET open_minor = :open, unapplied_minor = :credit
    WHERE farm_id = :farm AND id = :id AND (open_minor, unapplied_minor) <> (:open, :credit)
"""


def upgrade() -> None:
    for script in (COLUMNS, NEW_TABLES, DATED_ALLOCATIONS):
        for statement in script.split(";"):
            op.execute(statement)
    for table in ("allocations", "payment_totals", "credit_taxes", "credit_lines"):
        for statement in confine_to_farm(table):
            op.execute(statement)
    op.execute(f"GRANT DELETE ON payments TO {FARM_ROLE}")  # To undo an import.
    connection = op.get_bind()
    accounts = connection.execute(sa.text(WITH_AUTOMATIC_MONEY)).all()
    if len(accounts) > MANY_ACCOUNTS:
        op.execute("ANALYZE allocations, payments, orders")
    for farm_id, customer_id in accounts:
        _allocate_by_date(connection, {"farm": farm_id, "customer": customer_id})


def _allocate_by_date(connection: sa.Connection, whose: dict[str, object]) -> None:
    """Money was allocated in the order of entry, and is moved only where that made aging wrong.

    This uses the running version's rule, and no copy, since `verify` will hold the books to it.
    """
    debt_rows, credit_rows, stored = connection.execute(sa.text(ACCOUNT), whose).one()
    debts = {row[0]: Debt(*row) for row in debt_rows}
    credits = {row[0]: Credit(*row) for row in credit_rows}
    outcome = allocate(debts.values(), credits.values())
    if same_aging(stored, outcome, debts, credits):
        return
    connection.execute(sa.text(f"DELETE FROM allocations WHERE {THEIRS} AND NOT voided"), whose)
    rows = [
        whose
        | key._asdict()
        | {"minor": minor, "payment_date": credits[key.payment_id].day}
        | {"debt_date": debts[key.debt_id].day, "due_date": debts[key.debt_id].due_date}
        for key, minor in outcome.allocations.items()
        if minor
    ]
    if rows:
        connection.execute(sa.text(ALLOCATE), rows)
    left = [{"id": id, "open": debt.left, "credit": 0} for id, debt in debts.items()]
    left += [{"id": id, "open": 0, "credit": credit.left} for id, credit in credits.items()]
    connection.execute(sa.text(SET_LEFT), [whose | each for each in left])
