"""Tax rates, dated prices, invoice numbers, and lines that store their amounts."""

from alembic import op

from cluckwork.db.row_security import confine_to_farm

revision = "0006"
down_revision = "0005"

NEW_TABLES = """
    CREATE TABLE tax_rates (
        farm_id uuid NOT NULL, id uuid NOT NULL, name text NOT NULL,
        name_key text COLLATE "C" NOT NULL, status text NOT NULL DEFAULT 'active',
        version integer NOT NULL DEFAULT 1, created_at timestamptz NOT NULL DEFAULT now(),
        percent numeric NOT NULL,
        PRIMARY KEY (farm_id, id) INCLUDE (name),
        FOREIGN KEY (farm_id) REFERENCES farms (id));
    CREATE UNIQUE INDEX tax_rates_by_name ON tax_rates (farm_id, name_key);

    CREATE TABLE prices (
        farm_id uuid NOT NULL, id uuid NOT NULL, product_id uuid NOT NULL, customer_id uuid,
        date_from date NOT NULL, price_minor bigint,
        PRIMARY KEY (farm_id, id),
        CONSTRAINT prices_priced CHECK (price_minor IS NOT NULL OR customer_id IS NOT NULL),
        FOREIGN KEY (farm_id, product_id) REFERENCES products (farm_id, id) ON DELETE CASCADE,
        FOREIGN KEY (farm_id, customer_id) REFERENCES customers (farm_id, id) ON DELETE CASCADE);
    CREATE UNIQUE INDEX prices_listed ON prices (farm_id, product_id, date_from)
        WHERE customer_id IS NULL;
    CREATE UNIQUE INDEX prices_by_customer ON prices (farm_id, customer_id, product_id, date_from)
        WHERE customer_id IS NOT NULL;
    CREATE INDEX prices_by_product ON prices (farm_id, product_id, date_from, id);
    CREATE INDEX prices_by_date ON prices (farm_id, date_from, id);

    CREATE TABLE number_series (
        farm_id uuid NOT NULL, series text NOT NULL, last integer NOT NULL,
        PRIMARY KEY (farm_id, series))
"""
NEW_COLUMNS = """
    ALTER TABLE customers
        ADD route text, ADD stop integer, ADD language text, ADD tax_number text,
        ADD tax_exempt boolean, ADD merged_into uuid,
        ADD FOREIGN KEY (farm_id, merged_into) REFERENCES customers (farm_id, id);
    CREATE INDEX customers_merged ON customers (farm_id, merged_into) WHERE merged_into IS NOT NULL;

    ALTER TABLE products
        ADD own_unit text, ADD tax_rate_id uuid,
        ADD FOREIGN KEY (farm_id, tax_rate_id) REFERENCES tax_rates (farm_id, id);

    ALTER TABLE orders
        ADD invoice_number text, ADD opening boolean NOT NULL DEFAULT false,
        ADD tax_minor bigint NOT NULL DEFAULT 0, ADD tax_included boolean NOT NULL DEFAULT false;
    CREATE UNIQUE INDEX orders_by_invoice_number ON orders (farm_id, invoice_number)
        WHERE invoice_number IS NOT NULL;
    DROP INDEX orders_by_date;
    CREATE INDEX orders_by_date ON orders (farm_id, order_date, id)
        INCLUDE (status, customer_id, total_minor, eggs, tax_minor, opening)
"""
# USING fills the new columns in the one rewrite that the changes of type need anyway.
LINES = """
    DROP INDEX order_lines_sold;
    ALTER TABLE order_lines
        ADD flock_id uuid, ADD eggs bigint, ADD tax_rate_id uuid, ADD tax_percent numeric,
        ADD net_minor bigint, ADD tax_minor bigint NOT NULL DEFAULT 0,
        ADD stated boolean NOT NULL DEFAULT false;
    ALTER TABLE order_lines
        ALTER eggs TYPE bigint USING CAST(quantity AS bigint) * eggs_per_unit,
        ALTER net_minor TYPE bigint USING quantity * unit_price_minor,
        ALTER quantity TYPE numeric, ALTER unit_price_minor TYPE numeric;
    ALTER TABLE order_lines
        ALTER net_minor SET NOT NULL,
        ADD FOREIGN KEY (farm_id, flock_id) REFERENCES flocks (farm_id, id),
        ADD FOREIGN KEY (farm_id, tax_rate_id) REFERENCES tax_rates (farm_id, id);
    CREATE INDEX order_lines_by_flock ON order_lines (farm_id, flock_id) WHERE flock_id IS NOT NULL;
    CREATE INDEX order_lines_by_tax_rate ON order_lines (farm_id, tax_rate_id)
        WHERE tax_rate_id IS NOT NULL;
    CREATE INDEX order_lines_sold ON order_lines (farm_id, sold_on)
        INCLUDE (product_id, grade_id, quantity, eggs, net_minor, tax_rate_id, tax_percent,
                 tax_minor)
        WHERE sold_on IS NOT NULL
"""


def upgrade() -> None:
    for script in (NEW_TABLES, NEW_COLUMNS, LINES):
        for statement in script.split(";"):
            op.execute(statement)
    for table in ("tax_rates", "prices", "number_series"):
        for statement in confine_to_farm(table):
            op.execute(statement)
