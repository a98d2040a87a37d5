CREATE OR REPLACE PROCEDURE _clean_up(in_action VARCHAR(16), in_limits ROW TYPE OF _limits)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the table jobs of dry runs that have ended or were killed, and after a real run prunes the
    history. On a transient error, the next run does it.'
BEGIN
  DECLARE v_change_count BIGINT UNSIGNED;
  DECLARE v_error ROW TYPE OF _error;
  DECLARE v_may_prune BOOL;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _get_last_error(v_error);
    IF v_error.class NOT IN ('conflict', 'lock', 'other_node', 'too_large', 'failed') THEN
      RESIGNAL;
    END IF;
    CALL _roll_back_work();
  END;

  FOR t IN (
    SELECT t.id FROM table_job t LEFT JOIN run r ON r.id = t.dry_run_id
    WHERE t.dry_run_id IS NOT NULL AND (r.id IS NULL OR r.ended_at IS NOT NULL OR ABS(TIMESTAMPDIFF(MINUTE,
      IFNULL((SELECT MAX(stepped_at) FROM run_counter WHERE run_id = r.id), r.started_at), UTC_TIMESTAMP())) > 60)
  ) DO
    -- Only the holder of the configuration lock can delete a table job in several write sets.
    IF in_limits.has_write_set_limit THEN
      CALL _begin_config_change();
    ELSE
      CALL _begin_transaction();
    END IF;
    CALL _clear_table_job(t.id);
    COMMIT;
    CALL _release_config_lock();
  END FOR;

  SELECT in_action <> 'count' AND NOT EXISTS (SELECT 1 FROM _clock_jump)
    AND EXISTS (SELECT 1 FROM clock_brake WHERE trusted_at > UTC_TIMESTAMP() - INTERVAL 1 DAY)
  INTO v_may_prune FROM _one_row;
  IF v_may_prune THEN
    CALL _begin_work(in_limits.is_galera, in_action, v_change_count);
    CALL _prune_history(in_limits.max_transaction_rows, in_limits.max_batch_size);
    CALL _commit_work(in_limits.is_galera, in_action, v_change_count);
  END IF;
END;
