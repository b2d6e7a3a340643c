-- One customer in thirty is on one of five routes, and takes two products twice a week.
CREATE TEMP TABLE regular AS
SELECT farm, farm_id, first_day, first_day + days AS today, b.id AS customer_id, n / 30 AS n,
       pg_temp.id(farm, first_day, 'standing order', n) AS id
FROM buyer b JOIN plan USING (farm) WHERE n % 30 = 0 AND customers > 20;

UPDATE customers c SET route = 'Route ' || 1 + n % 5, stop = 1 + n / 5
FROM regular r WHERE (c.farm_id, c.id) = (r.farm_id, r.customer_id);

INSERT INTO standing_orders (farm_id, id, customer_id, status, weekdays, every_weeks, date_from,
                             skipped, drafted_through)
SELECT farm_id, id, customer_id, 'active', ARRAY[week[1 + n % 7], week[1 + (n + 3) % 7]], 1, today,
       '{}', today - 1
FROM regular,
     string_to_array('monday tuesday wednesday thursday friday saturday sunday', ' ') week;

INSERT INTO standing_order_lines (farm_id, standing_order_id, position, product_id, quantity)
SELECT farm_id, id, position, pg_temp.id(farm, first_day, 'product', (n + position) % 6), 1 + n % 9
FROM regular, generate_series(0, 1) position;
