INSERT INTO farms (id, code, name, currency, currency_digits, currency_locked, timezone, locale,
                   payment_terms_days)
SELECT farm_id, code, initcap(code) || ' Farm', 'USD', 2, true, 'UTC', 'en_US', 14 FROM plan;

INSERT INTO users (farm_id, id, email, name, role, password_hash, must_change_password)
SELECT farm_id, pg_temp.id(farm, first_day, 'user', 0), email, 'Owner', 'owner', password_hash, false
FROM plan;

INSERT INTO tokens (farm_id, id, user_id, kind, secret_hash, scopes, audiences)
SELECT farm_id, pg_temp.id(farm, first_day, 'token', 0), pg_temp.id(farm, first_day, 'user', 0),
       'personal', token_hash, scopes, '{api,mcp}'
FROM plan;

INSERT INTO grades (farm_id, id, name, name_key)
SELECT farm_id, pg_temp.id(farm, first_day, 'grade', n), name, lower(name) FROM plan, grade;

INSERT INTO units (farm_id, id, name, name_key, eggs)
SELECT farm_id, pg_temp.id(farm, first_day, 'unit', n), name, name, eggs FROM plan, unit;

INSERT INTO products (farm_id, id, name, name_key, price_minor, grade_id, unit_id)
SELECT farm_id, pg_temp.id(farm, first_day, 'product', n), name, lower(name), price,
       pg_temp.id(farm, first_day, 'grade', grade), pg_temp.id(farm, first_day, 'unit', unit)
FROM plan, product;

-- Fifty given names, fifty surnames and twenty trades make 50,000 different names.
CREATE TEMP TABLE customer AS
SELECT farm, n, pg_temp.id(farm, first_day, 'customer', n) AS id,
       given[1 + mix % 50] || ' ' || family[1 + mix / 50 % 50] || ' ' || trade[1 + mix / 2500] AS name,
       (ARRAY[7, 14, 14, 30])[1 + n % 4] AS terms
FROM plan, generate_series(0, customers - 1) n, LATERAL (SELECT n::bigint * 7919 % 50000 AS mix) m,
     string_to_array('Abena Ahmed Aiko Alma Amir Ana Arjun Bea Bruno Carmen Chen Dalia Diego Elif '
         'Emeka Eva Farah Felix Grace Hana Hugo Imani Ivan Jin Jorge Kofi Lars Leila Luis Maya Mei '
         'Nadia Nils Noor Omar Paola Pavel Priya Rosa Sami Sara Tariq Tess Uma Vera Wanjiru Xavier '
         'Yara Yusuf Zoe', ' ') given,
     string_to_array('Abbott Acosta Adeyemi Bauer Berg Bianchi Castillo Cruz Dang Diaz Dubois Eze '
         'Fischer Flores Garcia Gupta Haddad Hansen Ito Jensen Kamau Kaya Khan Kim Kowalski Larsen '
         'Lim Lopez Mensah Moreau Murphy Nakamura Novak Okafor Ortiz Park Patel Quinn Reyes Rossi '
         'Santos Silva Singh Tan Torres Usman Vargas Walsh Yilmaz Zhang', ' ') family,
     string_to_array('Bakery Bistro Cafe Canteen Catering Deli Diner Foods Grill Grocery Hotel Inn '
         'Kitchen Market Noodles Pantry Pastries Stall Store Wholesale', ' ') trade;
ANALYZE customer;

INSERT INTO customers (farm_id, id, name, name_key, phone, email, address, payment_terms_days,
                       created_at)
SELECT farm_id, id, name, lower(name), '+1 202 555 01' || lpad((n % 100)::text, 2, '0'),
       'buyer' || n || '@customers.example', 1 + n % 300 || ' Market Street', terms, first_day
FROM plan JOIN customer USING (farm);
