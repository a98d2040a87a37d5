CREATE OR REPLACE PROCEDURE _commit_work(in_is_galera BOOL, in_action VARCHAR(16), in_change_count BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Commits what _begin_work started. On Galera that fails if another node has taken the lease, or has
    begun a configuration change.'
BEGIN
  DECLARE v_is_unchanged BOOL;
  DECLARE v_owner VARCHAR(330);

  IF NOT @@in_transaction THEN
    CALL _raise_error('conflict', 'the server rolled the transaction back: call again');
  ELSEIF in_is_galera AND in_action <> 'count' THEN
    -- A configuration change writes node_lease too. So either we see it below, or one of us fails certification.
    CALL _renew_node_lease();
    SELECT change_count = in_change_count
        AND (locked_until BETWEEN UTC_TIMESTAMP(6) AND UTC_TIMESTAMP(6) + INTERVAL 1 MINUTE) IS NOT TRUE, lock_owner
    INTO v_is_unchanged, v_owner FROM config_lock WHERE id = 1;
    IF v_is_unchanged AND v_owner IS NOT NULL THEN
      -- The lock has expired by our clock. The owner's clock may disagree, so it must be prevented from committing.
      UPDATE config_lock SET lock_owner = NULL, locked_until = NULL WHERE id = 1 AND lock_owner = v_owner;
      SET v_is_unchanged = ROW_COUNT() > 0;
    END IF;
    IF NOT v_is_unchanged THEN
      CALL _raise_error('conflict', 'the configuration is being changed: call again');
    END IF;
  END IF;
  COMMIT;
END;
