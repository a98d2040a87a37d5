CREATE OR REPLACE PROCEDURE _find_wait_reason(in_policy_id INT UNSIGNED, in_replica_lag DOUBLE, OUT out_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns why no rows should be deleted from in_policy_id just now, or NULL. A signal that cannot be
    read, such as a NULL in_replica_lag, is a reason.'
BEGIN
  DECLARE v_history_length BIGINT UNSIGNED;
  DECLARE v_view TEXT;
  DECLARE v_has_row BOOL;
  DECLARE v_error ROW TYPE OF _error;

  SELECT VARIABLE_VALUE INTO v_history_length
  FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'INNODB_HISTORY_LIST_LENGTH';
  SELECT wait_view, CASE
      WHEN v_history_length > max_history_length
        THEN CONCAT('the InnoDB history list is longer than max_history_length (', max_history_length, ')')
      WHEN in_replica_lag IS NULL THEN 'the lag of a replica cannot be read'
      WHEN in_replica_lag > max_replica_lag THEN CONCAT('a replica lags more than max_replica_lag (', max_replica_lag,
        ' s)')
    END
  INTO v_view, out_reason FROM table_policy WHERE id = in_policy_id;

  IF out_reason IS NULL AND v_view IS NOT NULL THEN
    BEGIN
      DECLARE EXIT HANDLER FOR SQLEXCEPTION
      BEGIN
        CALL _get_last_error(v_error);
        IF NOT @@in_transaction THEN
          RESIGNAL;
        END IF;
        SET out_reason = CONCAT('wait_view ', v_view, ' cannot be read: ', v_error.cause);
      END;
      CALL _read_wait_view(v_view, v_has_row);
      SET out_reason = IF(v_has_row, CONCAT('wait_view ', v_view, ' returns a row'), NULL);
    END;
  END IF;
END;
