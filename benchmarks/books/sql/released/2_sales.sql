-- Orders come at an even pace, and the first few customers place far more than their share.
CREATE TEMP TABLE sale AS
SELECT farm, s.n, day, first_day + day AS order_date, first_day + day + c.terms AS due_date,
       pg_temp.id(farm, first_day + day, 'order', s.n) AS id, c.id AS customer_id, c.name AS customer,
       1 + pg_temp.pick(pg_temp.luck(farm, s.n, 'lines'), 4) AS lines,
       CASE WHEN fate < 0.005 THEN 'voided' WHEN fate < 0.01 THEN 'cancelled'
            WHEN fate < 0.15 AND day > days - 7 THEN 'draft' ELSE 'confirmed' END AS status
FROM (SELECT farm, first_day, days, n, 1 + (n::bigint * days / orders)::int AS day,
             pg_temp.luck(farm, n, 'fate') AS fate,
             pg_temp.pick(pg_temp.luck(farm, n, 'buyer') ^ 2.5, customers) AS buyer
      FROM plan, generate_series(0, orders - 1) n) s
JOIN (SELECT farm, n AS buyer, id, name, terms FROM customer) c USING (farm, buyer)
ORDER BY day, farm, s.n;
ANALYZE sale;

CREATE TEMP TABLE line AS
SELECT farm, s.n AS sale, s.id AS order_id, day, order_date, status, position, p.n AS product,
       p.name, grade, unit_name, eggs, price,
       1 + pg_temp.pick(pg_temp.luck(farm, s.n * 4 + position, 'quantity'), 16) AS quantity
FROM sale s, generate_series(0, lines - 1) position, product p
WHERE p.n = (pg_temp.pick(pg_temp.luck(farm, s.n, 'product'), 6) + position) % 6;
ANALYZE line;

CREATE TEMP TABLE bill AS
SELECT s.*, total, eggs FROM sale s
JOIN (SELECT farm, sale AS n, sum(quantity * price) AS total, sum(quantity * eggs) AS eggs
      FROM line GROUP BY farm, sale) l USING (farm, n)
ORDER BY day, farm, n;
ANALYZE bill;

-- A quarter pay at once and the rest after about three weeks. One in ten pays in two parts, one in
-- a hundred gets a credit note and one in three hundred never pays. What falls after today is open.
CREATE TEMP TABLE receipt AS
SELECT farm, b.n * 2 + part AS n, b.id AS order_id, customer_id, customer, order_date, due_date,
       payment_date, pg_temp.id(farm, payment_date, 'payment', b.n * 2 + part) AS id, kind,
       CASE WHEN habit >= 0.1 THEN total WHEN part = 0 THEN total / 4 ELSE total - total / 4 END
           AS amount,
       CASE kind WHEN 'payment' THEN
           (ARRAY['cash', 'bank_transfer', 'mobile_payment', 'check'])[1 + b.n % 4] END AS method
FROM bill b JOIN plan USING (farm), pg_temp.luck(farm, b.n, 'habit') habit,
     generate_series(0, CASE WHEN habit < 0.1 THEN 1 ELSE 0 END) part,
     LATERAL (SELECT CASE WHEN habit < 0.01 AND part = 0 THEN 'credit_note' ELSE 'payment' END AS kind,
                     order_date + part * 14 + CASE WHEN habit > 0.75 THEN 0
                         ELSE (-21 * ln(1 - pg_temp.luck(farm, b.n, 'lag')))::int END AS payment_date) r
WHERE status = 'confirmed' AND habit < 0.997 AND payment_date <= first_day + days
ORDER BY payment_date, farm, b.n;
ANALYZE receipt;

INSERT INTO orders (farm_id, id, reference, customer_id, status, order_date, due_date, eggs,
                    total_minor, open_minor, void_reason, created_at)
SELECT farm_id, id, 'SO-' || upper(lpad(to_hex(n * 2654435761 % 4294967296), 8, '0')), customer_id,
       status, order_date, due_date, eggs, total,
       CASE status WHEN 'confirmed' THEN total - coalesce(paid, 0) ELSE 0 END,
       CASE status WHEN 'voided' THEN 'Entered twice' END, order_date
FROM bill JOIN plan USING (farm)
LEFT JOIN (SELECT order_id AS id, sum(amount) AS paid FROM receipt GROUP BY order_id) r USING (id)
ORDER BY id;

INSERT INTO order_lines (farm_id, order_id, position, product_id, product, grade_id, quantity, unit,
                         eggs_per_unit, list_price_minor, unit_price_minor, sold_on)
SELECT farm_id, order_id, position, pg_temp.id(farm, first_day, 'product', product), name,
       pg_temp.id(farm, first_day, 'grade', grade), quantity, unit_name, eggs, price, price,
       CASE status WHEN 'confirmed' THEN order_date END
FROM line JOIN plan USING (farm) ORDER BY order_id, position;

INSERT INTO payments (farm_id, id, customer_id, kind, payment_date, amount_minor, unapplied_minor,
                      method, order_id, reason, created_at)
SELECT farm_id, id, customer_id, kind, payment_date, amount, 0, method, order_id,
       CASE kind WHEN 'credit_note' THEN 'Cracked on delivery' END, payment_date
FROM receipt JOIN plan USING (farm) ORDER BY id;

INSERT INTO allocations (farm_id, order_id, payment_id, amount_minor, customer_id, order_date,
                         due_date, payment_date)
SELECT farm_id, order_id, id, amount, customer_id, order_date, due_date, payment_date
FROM receipt JOIN plan USING (farm) ORDER BY id;

INSERT INTO balances (farm_id, customer_id, confirmed_orders, confirmed_minor, paid_minor,
                      credited_minor)
SELECT farm_id, id, coalesce(sales, 0), coalesce(sold, 0), coalesce(paid, 0), coalesce(credited, 0)
FROM customer JOIN plan USING (farm)
LEFT JOIN (SELECT customer_id AS id, count(*) AS sales, sum(total) AS sold
           FROM bill WHERE status = 'confirmed' GROUP BY customer_id) b USING (id)
LEFT JOIN (SELECT customer_id AS id, sum(amount) FILTER (WHERE kind = 'payment') AS paid,
                  sum(amount) FILTER (WHERE kind = 'credit_note') AS credited
           FROM receipt GROUP BY customer_id) r USING (id);
