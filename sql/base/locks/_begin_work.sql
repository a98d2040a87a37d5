CREATE OR REPLACE PROCEDURE _begin_work(in_is_galera BOOL, in_action VARCHAR(16), INOUT io_change_count BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts a transaction of a run, during which no configuration change takes effect. Raises "conflict"
    if one is in progress, or if io_change_count is given and is no longer current.'
BEGIN
  DECLARE v_change_count BIGINT UNSIGNED;
  DECLARE v_is_changing BOOL;

  CALL _begin_transaction();
  IF in_is_galera THEN
    -- A row lock would hold on this node only. _commit_work relies on certification instead.
    SELECT change_count, locked_until BETWEEN UTC_TIMESTAMP(6) AND UTC_TIMESTAMP(6) + INTERVAL 1 MINUTE
    INTO v_change_count, v_is_changing FROM config_lock WHERE id = 1;
  ELSE
    SELECT change_count, IS_USED_LOCK(CONCAT(DATABASE(), '.config')) IS NOT NULL
    INTO v_change_count, v_is_changing FROM config_lock WHERE id = 1 LOCK IN SHARE MODE;
  END IF;
  IF v_change_count IS NULL THEN
    CALL _raise_error('failed', CONCAT('the table config_lock has lost its row, so nothing is deleted:',
      ' INSERT INTO config_lock (id, change_count) SELECT 1, IFNULL(MAX(version), 1) FROM config_version'));
  ELSEIF v_is_changing AND in_action <> 'count' OR v_change_count <> io_change_count THEN
    CALL _raise_error('conflict', 'the configuration is being changed: call again');
  END IF;
  SET io_change_count = v_change_count;
END;
