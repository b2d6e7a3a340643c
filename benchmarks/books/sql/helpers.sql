-- The scripts fill every farm of the table `plan` at once. A `day` counts from the plan's
-- `first_day`, and day number `days` is today.

-- A number from 0 up to 1 that depends only on its arguments, so a book is the same every time.
CREATE FUNCTION pg_temp.luck(farm int, n bigint, topic text) RETURNS float8 IMMUTABLE
RETURN (hashint8extended((farm::bigint << 32) + n, hashtext(topic)) & 16777215) / 16777216::float8;

CREATE FUNCTION pg_temp.pick(luck float8, choices int) RETURNS int IMMUTABLE
RETURN floor(luck * choices);

-- A version 7 UUID from the start of a day, since real ids sort by when they were made.
CREATE FUNCTION pg_temp.id(farm int, made_on date, kind text, n bigint) RETURNS uuid IMMUTABLE
RETURN encode(
    int8send(((made_on - date '1970-01-01') * 86400000::bigint << 16) + 28672 + farm)
    || int8send((1::bigint << 63) + (n << 31) + (hashtext(kind) & 2147483647)), 'hex')::uuid;

CREATE FUNCTION pg_temp.money(minor bigint) RETURNS jsonb STABLE
RETURN jsonb_build_object('amount', round(minor / 100.0, 2)::text, 'currency', 'USD');

-- Every thirty days the next flock is treated for five.
CREATE FUNCTION pg_temp.treated(flock int, day int, flocks int) RETURNS boolean IMMUTABLE
RETURN flocks > 1 AND day % 30 >= 25 AND flock = day / 30 % flocks;

CREATE TEMP TABLE grade (n, name, share) AS
VALUES (0, 'Medium', 0.3), (1, 'Large', 0.45), (2, 'Jumbo', 0.25), (3, 'Small', 0), (4, 'Seconds', 0);

CREATE TEMP TABLE unit (n, name, eggs) AS
VALUES (0, 'egg', 1), (1, 'dozen', 12), (2, 'tray', 30), (3, 'case', 360);

CREATE TEMP TABLE product AS
SELECT g.n * 2 + u.n - 1 AS n, g.name || ' ' || u.name AS name, g.n AS grade, u.n AS unit,
       u.name AS unit_name, u.eggs, u.eggs * (21 + 3 * g.n) - 1 AS price
FROM grade g, unit u WHERE g.share > 0 AND u.name IN ('dozen', 'tray');

ANALYZE plan, grade, unit, product;
