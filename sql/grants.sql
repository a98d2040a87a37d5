/*!999999 \d ;# */
-- Makes the owner account and the three roles for the current schema. As root:
--
--   mariadb minlog2_cleanup < grants.sql
--
-- Run it before the first migration, to make the owner, and again after each "migrate up", to fill the roles.
-- All four are named after the schema: minlog2_cleanup_owner, _runner, _operator and _admin.
SET NAMES utf8mb4;#
SET SESSION sql_mode = 'STRICT_ALL_TABLES';#

BEGIN NOT ATOMIC
  DECLARE v_name VARCHAR(64) CHARACTER SET utf8mb4 DEFAULT DATABASE();
  DECLARE v_owner, v_missing TEXT CHARACTER SET utf8mb4;

  IF IFNULL(v_name, '') NOT REGEXP '^[A-Za-z0-9_]+$' THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'name the cleanup schema, in letters, digits and _: mariadb SCHEMA < grants.sql';
  END IF;
  SET v_owner = CONCAT('`', v_name, '_owner`@`%`');

  -- The routines run with this account's rights. It cannot log in until you give it a password and unlock it.
  -- It also needs SELECT and DELETE on each log table. PROCESS lets it see InnoDB's table ids and foreign keys.
  EXECUTE IMMEDIATE CONCAT('CREATE USER IF NOT EXISTS ', v_owner, ' ACCOUNT LOCK');
  EXECUTE IMMEDIATE CONCAT('GRANT SELECT, INSERT, UPDATE, DELETE, EXECUTE, CREATE, ALTER, DROP, CREATE VIEW, CREATE ROUTINE,',
    ' ALTER ROUTINE ON `', REPLACE(v_name, '_', '\\_'), '`.* TO ', v_owner);
  EXECUTE IMMEDIATE CONCAT('GRANT PROCESS ON *.* TO ', v_owner);

  -- Each role has all that the one before it has.
  EXECUTE IMMEDIATE CONCAT('CREATE ROLE IF NOT EXISTS `', v_name, '_runner`, `', v_name, '_operator`, `', v_name, '_admin`');
  EXECUTE IMMEDIATE CONCAT('GRANT `', v_name, '_runner` TO `', v_name, '_operator`');
  EXECUTE IMMEDIATE CONCAT('GRANT `', v_name, '_operator` TO `', v_name, '_admin`');

  FOR g IN (
    SELECT role, privilege, object FROM JSON_TABLE('[
      ["runner", "SELECT ON", ["schema_migrations", "job_status", "stack", "dead_letters", "run_history", "alarms"]],
      ["runner", "EXECUTE ON PROCEDURE", ["start_run", "run_step", "finish_run", "run_summary", "run_timebased", "check_table",
        "record_answer", "record_rejection", "record_outage", "unpublished_receipts", "mark_published"]],
      ["operator", "SELECT ON", ["policy", "audit_log"]],
      ["operator", "EXECUTE ON PROCEDURE", ["op_stat", "op_list", "op_info", "op_search", "op_force", "op_unlock", "op_delete",
        "op_retry_all", "op_clear"]],
      ["admin", "SELECT ON", ["receipt"]],
      ["admin", "EXECUTE ON PROCEDURE", ["register_table", "enable_table", "register_child", "unregister_table", "set_retention",
        "set_policy", "forget_progress", "pause_job", "resume_job", "hold_person", "release_person", "check_person",
        "release_brake", "receipt_for"]]
    ]', '$[*]' COLUMNS (role VARCHAR(16) PATH '$[0]', privilege VARCHAR(32) PATH '$[1]',
      NESTED PATH '$[2][*]' COLUMNS (object VARCHAR(64) PATH '$'))) AS grants
  ) DO
    BEGIN
      DECLARE EXIT HANDLER FOR 1146, 1305 SET v_missing = g.object;
      EXECUTE IMMEDIATE CONCAT('GRANT ', g.privilege, ' `', v_name, '`.', g.object, ' TO `', v_name, '_', g.role, '`');
    END;
  END FOR;

  SELECT IF(v_missing IS NULL, 'The roles are ready.',
    CONCAT('Now run "migrate up" as ', v_name, '_owner, then this script again.')) AS result;
END;#
