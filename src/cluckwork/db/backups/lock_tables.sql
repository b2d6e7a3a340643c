-- Lists and locks what a restore will replace, inside the restore's transaction.
-- Reads the settings cluckwork.overwrite and cluckwork.backup_tables.

SET LOCAL client_min_messages = error;
SET LOCAL statement_timeout = 0;
SET LOCAL row_security = off;

-- What belongs to an extension is the server's, and is in no backup.
CREATE TEMPORARY TABLE in_the_way ON COMMIT DROP AS
SELECT object.type AS kind, object.identity, object.name
FROM pg_depend AS member, pg_identify_object(member.classid, member.objid, 0) AS object
WHERE member.refclassid = 'pg_namespace'::regclass
  AND member.refobjid = to_regnamespace('public')
  AND member.deptype = 'n'
  AND member.classid <> 'pg_extension'::regclass
  AND NOT EXISTS (
    SELECT FROM pg_depend
    WHERE classid = member.classid AND objid = member.objid AND deptype IN ('e', 'i')
  );

CREATE OR REPLACE PROCEDURE pg_temp.refuse_to_lose_data() LANGUAGE plpgsql AS $$
DECLARE
  found_table record;
  has_rows boolean;
BEGIN
  FOR found_table IN
    SELECT * FROM in_the_way
    WHERE kind = 'table'
      AND NOT current_setting('cluckwork.overwrite')::boolean
      AND (name = 'farms'
           OR name <> ALL (string_to_array(current_setting('cluckwork.backup_tables'), ' ')))
    ORDER BY name <> 'farms', name
  LOOP
    EXECUTE format('SELECT EXISTS (SELECT FROM %s)', found_table.identity) INTO has_rows;
    IF has_rows THEN
      RAISE 'The database already holds data (in %). Restore with --overwrite to replace it.',
        found_table.name;
    END IF;
  END LOOP;
END $$;

-- Asked before the locks for a quick refusal, and after them for a sure one.
CALL pg_temp.refuse_to_lose_data();

-- Requests may be running. Giving way before Postgres would call it a deadlock fails none of
-- them, and asking first for the table that was busy soon finds the order that they lock in.
DO $$
DECLARE
  tables text[] := ARRAY(SELECT identity FROM in_the_way WHERE kind = 'table');
  wanted text;
  deadline timestamptz := clock_timestamp() + interval '60 seconds';
BEGIN
  SET LOCAL lock_timeout = '250ms';
  LOOP
    BEGIN
      FOREACH wanted IN ARRAY tables LOOP
        EXECUTE 'LOCK TABLE ' || wanted;
      END LOOP;
      EXIT;
    EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
      IF clock_timestamp() > deadline THEN
        RAISE 'The table % stayed in use. Stop Cluckwork, then restore again.', wanted;
      END IF;
      tables := wanted || array_remove(tables, wanted);
    END;
  END LOOP;
  SET LOCAL lock_timeout = 0;
END $$;

CALL pg_temp.refuse_to_lose_data();
