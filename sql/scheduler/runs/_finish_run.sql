CREATE OR REPLACE PROCEDURE _finish_run(in_run_id BIGINT UNSIGNED, in_error TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Ends a run: records its first error or else in_error, ends its leases, and cleans up.'
BEGIN
  DECLARE v_action VARCHAR(16);
  DECLARE v_limits ROW TYPE OF _limits;

  SELECT IF(dry_run, 'count', 'delete') INTO v_action FROM run WHERE id = in_run_id;
  CALL _get_server_limits(v_limits);
  CALL _begin_history_write();
  CALL _close_run(in_run_id, in_error);
  FOR o IN (SELECT id FROM operation_stack WHERE run_id = in_run_id) DO
    CALL _end_lease(o.id);
  END FOR;
  COMMIT;

  CALL _clean_up(v_action, v_limits);
  IF v_limits.is_galera AND v_action <> 'count' THEN
    CALL _release_node_lease();
  END IF;
END;
