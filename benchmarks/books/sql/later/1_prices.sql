CREATE TEMP TABLE buyer AS
SELECT farm, id, (row_number() OVER (PARTITION BY farm ORDER BY id) - 1)::int AS n
FROM customers JOIN plan USING (farm_id);
ANALYZE buyer;

-- Each customer has twenty prices of their own, each a little under the list price.
INSERT INTO prices (farm_id, id, product_id, customer_id, date_from, price_minor)
SELECT farm_id, pg_temp.id(farm, first_day, 'price', b.n * 20 + k),
       pg_temp.id(farm, first_day, 'product', p.n), b.id, first_day + k * days / 20, price - 20 + k
FROM plan JOIN buyer b USING (farm), generate_series(0, 19) k, product p
WHERE p.n = k % 6 AND customers > 20;
