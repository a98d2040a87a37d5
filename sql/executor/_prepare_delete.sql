CREATE OR REPLACE PROCEDURE _prepare_delete(in_policy_id INT UNSIGNED, in_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Prepares the DELETE in_sql as minlog2_delete. It waits for no lock, so we are never part of a
    deadlock that the application could lose.'
BEGIN
  DECLARE v_logs_keys_only BOOL;

  SELECT binlog_keys_only INTO v_logs_keys_only FROM table_policy WHERE id = in_policy_id;
  -- An annotation would copy the statement, which can contain CPR numbers.
  PREPARE minlog2_delete FROM CONCAT('SET STATEMENT innodb_lock_wait_timeout = 0, lock_wait_timeout = 0',
    IF(v_logs_keys_only, ', binlog_row_image = MINIMAL, binlog_annotate_row_events = OFF', ''), ' FOR ', in_sql);
END;
