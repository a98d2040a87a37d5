CREATE OR REPLACE PROCEDURE _get_last_error(OUT out_error ROW TYPE OF _error)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the error that is being handled. It must be the first statement of the handler.'
BEGIN
  DECLARE c_stack_trace INT DEFAULT 4094;
  DECLARE c_rollback_warning INT DEFAULT 1196;
  DECLARE c_sort_aborted INT DEFAULT 1028;
  DECLARE c_first_custom_errno INT DEFAULT 50000;
  DECLARE c_interrupted CHAR(5) DEFAULT '70100';
  DECLARE c_unknown_partition INT DEFAULT 1735;
  DECLARE c_unknown_error INT DEFAULT 1105;
  DECLARE c_killed INT DEFAULT 1317;
  DECLARE c_deadlock INT DEFAULT 1213;
  DECLARE v_index, v_errno, v_earlier_errno INT;
  DECLARE v_message TEXT;
  DECLARE v_state CHAR(5);

  -- Earlier conditions are warnings, and these three follow the error that caused them.
  GET DIAGNOSTICS v_index = NUMBER;
  REPEAT
    GET DIAGNOSTICS CONDITION v_index v_errno = MYSQL_ERRNO, v_message = MESSAGE_TEXT;
    SET v_index = v_index - 1;
  UNTIL v_index < 1 OR v_errno NOT IN (c_stack_trace, c_rollback_warning, c_sort_aborted) END REPEAT;
  -- A kill or a timeout in the parser is followed by a syntax error, and an unknown partition by an engine error.
  -- Galera aborts a transaction by killing its query, and there the deadlock that follows is the cause.
  WHILE v_index >= 1 AND v_errno <> c_deadlock DO
    GET DIAGNOSTICS CONDITION v_index v_state = RETURNED_SQLSTATE, v_earlier_errno = MYSQL_ERRNO;
    IF v_state = c_interrupted OR v_earlier_errno = c_unknown_partition THEN
      GET DIAGNOSTICS CONDITION v_index v_errno = MYSQL_ERRNO, v_message = MESSAGE_TEXT;
    END IF;
    SET v_index = v_index - 1;
  END WHILE;
  -- The server reports this for a statement that a kill stopped without setting an error.
  IF (v_errno, v_message) = (c_unknown_error, 'Unknown error') THEN
    SET v_errno = c_killed, v_message = 'Query execution was interrupted';
  END IF;

  CALL _mask_identifiers(v_message);
  SET out_error = ROW(v_errno, NULL, v_message,
    IF(v_errno < c_first_custom_errno, CONCAT('error ', v_errno, ': ', v_message), v_message));
  CALL _classify_error(out_error.errno, out_error.class);
END;
