-- Each withdrawal follows from a day's treatment.
INSERT INTO treatments (farm_id, id, flock_id, kind, product, product_key, date_from, date_to,
                        waiting_days, withdrawal_id, created_at)
SELECT farm_id, pg_temp.id(farm, date_from, 'treatment', 0), flock_id, 'medicine', medicine,
       lower(medicine), date_from, date_from, date_to - date_from, id, created_at
FROM withdrawals JOIN plan USING (farm_id);
