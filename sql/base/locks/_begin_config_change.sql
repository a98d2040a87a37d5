CREATE OR REPLACE PROCEDURE _begin_config_change()
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts a transaction that changes which rows may be deleted. It waits for the running chunks, and
    no other chunk starts until _commit_config_change or _release_config_lock.'
BEGIN
  DECLARE c_timeout_seconds INT DEFAULT 30;
  DECLARE v_deadline DATETIME(6) DEFAULT UTC_TIMESTAMP(6) + INTERVAL c_timeout_seconds + 5 SECOND;
  DECLARE v_owner VARCHAR(330);
  DECLARE v_is_acquired BOOL;
  DECLARE v_change_count BIGINT UNSIGNED;

  CALL _require_replication(TRUE);
  CALL _get_lock_owner(v_owner);
  IF v_owner IS NULL THEN
    SET v_is_acquired = GET_LOCK(CONCAT(DATABASE(), '.config'), c_timeout_seconds);
  ELSE
    REPEAT
      CALL _fence_cluster(v_owner, c_timeout_seconds, v_is_acquired);
    UNTIL v_is_acquired OR SLEEP(0.01) OR UTC_TIMESTAMP(6) > v_deadline END REPEAT;
  END IF;
  IF v_is_acquired IS NOT TRUE THEN
    CALL _raise_error('conflict', 'another connection has held the configuration lock for 30 s: call again');
  END IF;

  CALL _begin_transaction();
  IF v_owner IS NULL THEN
    SET STATEMENT innodb_lock_wait_timeout = 30 FOR
    SELECT change_count INTO v_change_count FROM config_lock WHERE id = 1 FOR UPDATE;
  END IF;
END;
