INSERT INTO audit_events (farm_id, id, kind, record_id, action, user_id, user_name, via, after,
                          created_at)
SELECT farm_id, pg_temp.id(farm, made_on, kind || ' event', n), kind, id, 'created',
       pg_temp.id(farm, first_day, 'user', 0), 'Owner', 'web', after, made_on
FROM (SELECT farm, n, id, 'customer' AS kind, first_day AS made_on,
             jsonb_build_object('name', name, 'status', 'active') AS after
      FROM customer JOIN plan USING (farm)
      UNION ALL
      SELECT farm, n, id, 'sales_order', order_date,
             jsonb_build_object('customer', customer, 'status', status, 'order_date', order_date,
                                'total', pg_temp.money(total))
      FROM bill
      UNION ALL
      SELECT farm, n, id, 'payment', payment_date,
             jsonb_build_object('customer', customer, 'method', method, 'payment_date', payment_date,
                                'amount', pg_temp.money(amount))
      FROM receipt
      UNION ALL
      SELECT farm, n, id, 'daily_entry', laid_on,
             jsonb_build_object('date', laid_on, 'total_eggs', graded + cracked, 'deaths', deaths)
      FROM entry) e
JOIN plan USING (farm) ORDER BY 2;
