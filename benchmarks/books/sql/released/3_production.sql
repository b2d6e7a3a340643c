-- Each line that was sold takes its eggs from one flock's lot of the day before.
CREATE TEMP TABLE draw AS
SELECT farm, sale * 4 + position AS n, order_id, order_date, day - 1 AS day, grade,
       (turn + pg_temp.treated(turn, day - 1, flocks)::int) % flocks AS flock, quantity * eggs AS eggs
FROM line JOIN plan USING (farm), LATERAL (SELECT (sale * 3 + position) % flocks AS turn) t
WHERE status = 'confirmed';
ANALYZE draw;

-- What is unsold after five days goes to the breaking plant.
CREATE TEMP TABLE lot AS
SELECT farm, day, flock, grade, n, laid_on, pg_temp.id(farm, laid_on, 'lot', n) AS id, laid,
       CASE WHEN day < days - 5 THEN laid - coalesce(sold, 0) ELSE 0 END AS surplus,
       CASE WHEN day < days - 5 THEN 0 ELSE laid - coalesce(sold, 0) END AS in_stock
FROM (SELECT farm, days, birds, day, flock, g.n AS grade, share, first_day + day AS laid_on,
             (day * flocks + flock) * 3 + g.n AS n
      FROM plan, generate_series(0, days - 1) day, generate_series(0, flocks - 1) flock, grade g
      WHERE share > 0) l
LEFT JOIN (SELECT farm, day, flock, grade, sum(eggs) AS sold FROM draw GROUP BY 1, 2, 3, 4) d
     USING (farm, day, flock, grade),
LATERAL (SELECT greatest(sold, (birds * share::float8 * (0.6 + 0.15 * pg_temp.luck(farm, n, 'lay')))::int)
                AS laid) e
ORDER BY day, farm, n;
ANALYZE lot;

CREATE TEMP TABLE entry AS
SELECT *, pg_temp.id(farm, laid_on, 'entry', n) AS id,
       pg_temp.pick(pg_temp.luck(farm, n, 'cracked'), 20) AS cracked,
       (pg_temp.luck(farm, n, 'deaths') < 0.1)::int AS deaths
FROM (SELECT farm, flock, laid_on, n / 3 AS n, sum(laid) AS graded FROM lot GROUP BY 1, 2, 3, 4) e;
ANALYZE entry;

INSERT INTO flocks (farm_id, id, name, name_key, breed, placement_date, initial_count, live_birds)
SELECT farm_id, pg_temp.id(farm, first_day, 'flock', flock), 'House ' || flock + 1,
       'house ' || flock + 1, 'Lohmann Brown', first_day, birds, birds - deaths
FROM plan JOIN (SELECT farm, flock, sum(deaths) AS deaths FROM entry GROUP BY 1, 2) f USING (farm);

INSERT INTO withdrawals (farm_id, id, flock_id, date_from, date_to, medicine, created_at)
SELECT farm_id, pg_temp.id(farm, first_day + day, 'withdrawal', day),
       pg_temp.id(farm, first_day, 'flock', day / 30 % flocks), first_day + day, first_day + day + 4,
       'Wormer', first_day + day
FROM plan, generate_series(25, days - 1, 30) day WHERE flocks > 1;

INSERT INTO daily_entries (farm_id, id, flock_id, entry_date, status, total_eggs, cracked, dirty,
                           discarded, deaths, opening_birds, created_at)
SELECT farm_id, id, pg_temp.id(farm, first_day, 'flock', flock), laid_on, 'submitted',
       graded + cracked, cracked, 0, 0, deaths,
       birds + deaths - sum(deaths) OVER (PARTITION BY farm, flock ORDER BY laid_on), laid_on
FROM entry JOIN plan USING (farm) ORDER BY entry.id;

INSERT INTO entry_grades (farm_id, entry_id, position, grade_id, quantity, unit, eggs_per_unit)
SELECT farm_id, pg_temp.id(farm, laid_on, 'entry', n / 3), grade,
       pg_temp.id(farm, first_day, 'grade', grade), laid, 'egg', 1
FROM lot JOIN plan USING (farm);

INSERT INTO egg_lots (farm_id, id, grade_id, source, flock_id, entry_id, laid_on, quantity, withheld,
                      created_at)
SELECT farm_id, id, pg_temp.id(farm, first_day, 'grade', grade), 'laid',
       pg_temp.id(farm, first_day, 'flock', flock), pg_temp.id(farm, laid_on, 'entry', n / 3),
       laid_on, in_stock, pg_temp.treated(flock, day, flocks), laid_on
FROM lot JOIN plan USING (farm);

INSERT INTO stock_movements (farm_id, id, lot_id, kind, movement_date, change, order_id, reason,
                             created_at)
SELECT farm_id, pg_temp.id(farm, moved_on, kind, n), lot_id, kind, moved_on, change, order_id,
       CASE kind WHEN 'disposal' THEN 'Sent for breaking' END, moved_on
FROM (SELECT farm, n, id AS lot_id, 'laid' AS kind, laid_on AS moved_on, laid AS change,
             NULL::uuid AS order_id FROM lot
      UNION ALL
      SELECT farm, n, id, 'disposal', laid_on + 5, -surplus, NULL FROM lot WHERE surplus > 0
      UNION ALL
      SELECT farm, n, pg_temp.id(farm, order_date - 1, 'lot', (day * flocks + flock) * 3 + grade),
             'sale', order_date, -eggs, order_id FROM draw JOIN plan USING (farm)) m
JOIN plan USING (farm) ORDER BY 2;

INSERT INTO stock_levels (farm_id, grade_id, available, withheld)
SELECT farm_id, id, coalesce(available, 0), coalesce(withheld, 0)
FROM grades JOIN plan USING (farm_id)
LEFT JOIN (SELECT grade_id AS id, sum(quantity) FILTER (WHERE NOT withheld) AS available,
                  sum(quantity) FILTER (WHERE withheld) AS withheld
           FROM egg_lots WHERE quantity > 0 GROUP BY grade_id) l USING (id);
