CREATE OR REPLACE PROCEDURE _fence_cluster(in_owner VARCHAR(330), in_seconds INT, OUT out_is_fenced BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Tries once to take the configuration lock of a Galera cluster for in_seconds. If out_is_fenced, no
    chunk that began earlier can commit.'
BEGIN
  DECLARE v_previous_owner VARCHAR(330);
  DECLARE v_error ROW TYPE OF _error;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _get_last_error(v_error);
    IF v_error.class NOT IN ('conflict', 'lock') THEN
      RESIGNAL;
    END IF;
    ROLLBACK;
    SET out_is_fenced = FALSE;
  END;

  SELECT lock_owner <=> in_owner
      OR (locked_until BETWEEN UTC_TIMESTAMP(6) AND UTC_TIMESTAMP(6) + INTERVAL 1 MINUTE) IS NOT TRUE, lock_owner
  INTO out_is_fenced, v_previous_owner FROM config_lock WHERE id = 1;
  IF out_is_fenced THEN
    -- No chunk writes this row, so busy runners cannot starve the configuration change.
    CALL _begin_transaction();
    UPDATE config_lock SET lock_owner = in_owner, locked_until = UTC_TIMESTAMP(6) + INTERVAL in_seconds SECOND
    WHERE id = 1 AND lock_owner <=> v_previous_owner;
    SET out_is_fenced = ROW_COUNT() = 1;
    COMMIT;
  END IF;
  IF out_is_fenced THEN
    -- Every chunk writes this row. A chunk that has not seen this write fails certification.
    CALL _begin_transaction();
    INSERT INTO node_lease (id) VALUES (1) ON DUPLICATE KEY UPDATE commit_count = commit_count + 1;
    COMMIT;
  END IF;
END;
