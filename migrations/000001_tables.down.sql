/*!999999 \d ;# */
SET NAMES utf8mb4 COLLATE utf8mb4_bin;#
SET SESSION sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', autocommit = 1;#

BEGIN NOT ATOMIC
  IF EXISTS (SELECT 1 FROM schema_migrations WHERE version > 1) THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'take the later migrations down first: see schema_migrations';
  END IF;
END;#

DROP TABLE IF EXISTS digest_key, audit_log, receipt, person_hold, deceased_staging, key_range, operation_stack,
  tally, pass, run_event, run, job, incarnation, table_state, child, target, policy;#

DELETE FROM schema_migrations WHERE version = 1;#
