CREATE OR REPLACE PROCEDURE _pin_session(in_version INT, OUT out_restore_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Sets every session variable that could change a result, and checks that the schema has in_version
    unless that is NULL. _restore_session runs out_restore_sql to undo it.'
BEGIN
  DECLARE v_timestamp DOUBLE DEFAULT @@timestamp;
  DECLARE v_version TEXT;
  DECLARE v_limits ROW TYPE OF _limits;

  IF @@in_transaction THEN
    CALL _raise_refusal('this procedure commits by itself: COMMIT or ROLLBACK your transaction first');
  END IF;

  BEGIN
    -- Where secure_timestamp forbids this, the caller cannot have moved the clock either.
    DECLARE missing_privilege CONDITION FOR 1227;
    DECLARE forbidden_by_option CONDITION FOR 1290;
    DECLARE CONTINUE HANDLER FOR missing_privilege, forbidden_by_option BEGIN END;
    SET timestamp = DEFAULT;
  END;

  SET out_restore_sql = CONCAT(
    'SET time_zone = ', QUOTE(CONVERT(@@time_zone USING utf8mb4)),
    ', autocommit = ', @@autocommit + 0,
    ', completion_type = ', QUOTE(CONVERT(@@completion_type USING utf8mb4)),
    ', foreign_key_checks = ', @@foreign_key_checks + 0,
    ', unique_checks = ', @@unique_checks + 0,
    ', sql_safe_updates = ', @@sql_safe_updates + 0,
    ', sql_auto_is_null = ', @@sql_auto_is_null + 0,
    ', sql_big_selects = ', @@sql_big_selects + 0,
    ', sql_select_limit = ', @@sql_select_limit,
    ', max_error_count = ', @@max_error_count,
    ', max_recursive_iterations = ', @@max_recursive_iterations,
    ', group_concat_max_len = ', @@group_concat_max_len,
    ', in_predicate_conversion_threshold = ', @@in_predicate_conversion_threshold,
    ', default_regex_flags = ', QUOTE(CONVERT(@@default_regex_flags USING utf8mb4)),
    ', innodb_lock_wait_timeout = ', @@innodb_lock_wait_timeout,
    ', lock_wait_timeout = ', @@lock_wait_timeout,
    IF(ABS(v_timestamp - @@timestamp) > 1, CONCAT(', timestamp = ', v_timestamp), ''));

  SET time_zone = '+00:00', autocommit = 1, completion_type = 'NO_CHAIN', foreign_key_checks = 1, unique_checks = 1,
    sql_safe_updates = 0, sql_auto_is_null = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615,
    max_error_count = 1024, max_recursive_iterations = 1000, group_concat_max_len = 1073741824,
    in_predicate_conversion_threshold = 0, default_regex_flags = '', innodb_lock_wait_timeout = 1,
    lock_wait_timeout = 1;
  CALL _get_server_limits(v_limits);
  IF v_limits.is_galera AND v_limits.is_replicating THEN
    SET out_restore_sql = CONCAT(out_restore_sql, ', wsrep_sync_wait = ', v_limits.sync_wait);
    EXECUTE IMMEDIATE 'SET wsrep_sync_wait = 1';
  END IF;

  SELECT MAX(CONCAT(version, IF(dirty, ', half applied', ''))) INTO v_version FROM schema_migrations;
  IF NOT v_version <=> CONCAT(in_version) AND in_version IS NOT NULL THEN
    EXECUTE IMMEDIATE out_restore_sql;
    CALL _raise_error('failed', CONCAT('the schema is at version ', IFNULL(v_version, 0),
      ', and its routines are of version ', in_version, ', so nothing is done: run minlog2-cleanup migrate up'));
  END IF;
END;
