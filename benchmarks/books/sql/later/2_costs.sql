CREATE TEMP TABLE costing AS
SELECT p.*, pg_temp.id(farm, first_day, 'supply', 0) AS supply_id,
       pg_temp.id(farm, first_day, 'supplier', 0) AS supplier_id, c.id AS feed_id, a.id AS bank_id
FROM plan p JOIN expense_categories c USING (farm_id) JOIN money_accounts a USING (farm_id)
WHERE c.supply_kind = 'feed' AND a.kind = 'bank';
ANALYZE costing;

INSERT INTO supplies (farm_id, id, name, name_key, kind, unit, kg_per_unit, packs)
SELECT farm_id, supply_id, 'Layer mash', 'layer mash', 'feed', 'kg', 1, '[]' FROM costing;

-- Every daily entry uses feed, and each week's feed is bought on its first day.
CREATE TEMP TABLE meal AS
SELECT farm, e.id AS entry_id, flock_id, entry_date, (entry_date - first_day) / 7 AS week,
       opening_birds * 115 / 1000 AS kg,
       pg_temp.id(farm, entry_date, 'use', row_number() OVER (PARTITION BY farm ORDER BY e.id)) AS id
FROM daily_entries e JOIN plan USING (farm_id);

CREATE TEMP TABLE load AS
SELECT farm, week, day, kg + spare AS kg, spare, 40 + week % 9 AS price,
       pg_temp.id(farm, day, 'feed bill', week) AS id, pg_temp.id(farm, day, 'feed lot', week) AS lot_id,
       day + 30 > first_day + days AS unpaid
FROM (SELECT farm, week, sum(kg) AS kg FROM meal GROUP BY farm, week) w JOIN plan USING (farm),
     LATERAL (SELECT first_day + week * 7 AS day,
                     CASE WHEN week = (days - 1) / 7 THEN birds * flocks ELSE 0 END AS spare) d;
ANALYZE meal, load;

INSERT INTO suppliers (farm_id, id, name, name_key, payment_terms_days, owed_minor)
SELECT farm_id, supplier_id, 'The Mill', 'the mill', 30, owed
FROM costing JOIN (SELECT farm, coalesce(sum(kg * price) FILTER (WHERE unpaid), 0) AS owed
                   FROM load GROUP BY farm) l USING (farm);

INSERT INTO expenses (farm_id, id, expense_date, category_id, supplier_id, amount_minor, tax_minor,
                      due_date, open_minor, spread_months, created_at)
SELECT farm_id, id, day, feed_id, supplier_id, kg * price, 0, day + 30, kg * price * unpaid::int, 1, day
FROM load JOIN costing USING (farm);

INSERT INTO expense_lines (farm_id, id, expense_id, position, supply_id, category_id, quantity, unit,
                           amount_minor, net_minor)
SELECT farm_id, lot_id, id, 0, supply_id, feed_id, kg, 'kg', kg * price, kg * price
FROM load JOIN costing USING (farm);

INSERT INTO supplier_payments (farm_id, id, payment_date, supplier_id, expense_id, amount_minor,
                               method, account_id, created_at)
SELECT farm_id, pg_temp.id(farm, day + 30, 'feed payment', week), day + 30, supplier_id, id,
       kg * price, 'bank_transfer', bank_id, day + 30
FROM load JOIN costing USING (farm) WHERE NOT unpaid;

INSERT INTO supply_lots (farm_id, id, supply_id, bought_on, quantity, cost_minor, left_quantity,
                         left_minor)
SELECT farm_id, lot_id, supply_id, day, kg, kg * price, spare, spare * price
FROM load JOIN costing USING (farm);

INSERT INTO supply_uses (farm_id, id, supply_id, use_date, quantity, uncovered, flock_id, entry_id,
                         created_at)
SELECT farm_id, id, supply_id, entry_date, kg, 0, flock_id, entry_id, entry_date
FROM meal JOIN costing USING (farm) ORDER BY id;

INSERT INTO supply_draws (farm_id, use_id, lot_id, quantity, cost_minor, supply_id, flock_id,
                          use_date, counts_on)
SELECT farm_id, m.id, lot_id, m.kg, m.kg * price, supply_id, flock_id, entry_date, entry_date
FROM meal m JOIN load USING (farm, week) JOIN costing USING (farm) ORDER BY m.id;

-- There is one other expense for every twenty orders, paid from the bank on its day.
INSERT INTO expenses (farm_id, id, expense_date, category_id, amount_minor, tax_minor, open_minor,
                      paid_by, account_id, spread_months, created_at)
SELECT farm_id, pg_temp.id(farm, day, 'expense', n), day, c.id,
       500 + pg_temp.pick(pg_temp.luck(farm, n, 'expense'), 20000), 0, 0, 'bank_transfer', bank_id, 1, day
FROM costing JOIN expense_categories c USING (farm_id), generate_series(0, orders / 20 - 1) n,
     LATERAL (SELECT first_day + n * days / (orders / 20) AS day) d
WHERE c.name = (ARRAY['Wages', 'Transport', 'Utilities', 'Repairs'])[1 + n % 4] ORDER BY 2;

INSERT INTO expense_parts (farm_id, expense_id, counts_on, cost_minor, category_id, bought_eggs)
SELECT farm_id, id, expense_date, amount_minor, category_id, false FROM expenses
WHERE paid_by IS NOT NULL;

WITH moved AS (
    INSERT INTO account_movements
        (farm_id, record_id, incoming, kind, account_id, day, amount_minor, entered_at)
    SELECT farm_id, id, false, 'expense', account_id, expense_date, -amount_minor, created_at
    FROM expenses WHERE paid_by IS NOT NULL
    UNION ALL
    SELECT farm_id, id, false, 'supplier_payment', account_id, payment_date, -amount_minor, created_at
    FROM supplier_payments
    RETURNING *)
INSERT INTO account_days (farm_id, id, account_id, day, net_minor)
SELECT farm_id, gen_random_uuid(), account_id, day, sum(amount_minor) FROM moved
GROUP BY farm_id, account_id, day;
