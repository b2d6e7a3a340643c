-- Empties the public schema of what lock_tables.sql found in it.

DO $$
DECLARE
  object record;
BEGIN
  FOR object IN SELECT * FROM in_the_way LOOP
    EXECUTE format(
      'DROP %s IF EXISTS %s CASCADE', replace(object.kind, ' object', ''), object.identity
    );
  END LOOP;

  IF to_regnamespace('public') IS NULL THEN
    CREATE SCHEMA public;
  END IF;
  -- Every farm transaction runs as this role.
  IF NOT has_schema_privilege('pg_database_owner', 'public', 'USAGE') THEN
    GRANT USAGE ON SCHEMA public TO pg_database_owner;
  END IF;
END $$;
