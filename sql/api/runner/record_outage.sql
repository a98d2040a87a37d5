CREATE OR REPLACE PROCEDURE record_outage(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED, in_cause TEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. A call to the service failed through no fault of the operation (NULL for the test call): no
    attempt is used.
    Example: CALL record_outage(17, NULL, ''PersonInformation did not respond'');'
BEGIN
  DECLARE v_is_holder BOOL;

  CALL _begin_history_write();
  CALL _log_event(in_run_id, NULL, 'service', IFNULL(in_cause, 'PersonInformation did not respond'));
  -- In case this page is the cause, the next run does the others first.
  SELECT COUNT(*) INTO v_is_holder FROM operation_stack WHERE id = in_operation_id AND run_id = in_run_id;
  IF v_is_holder THEN
    CALL _update_operation(in_operation_id, NULL, 'set back');
  END IF;
  COMMIT;
END;
