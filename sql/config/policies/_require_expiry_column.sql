CREATE OR REPLACE PROCEDURE _require_expiry_column(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses a retention of 0 days unless at least 1% of the valid times are in the future, as in a
    column of expiry times.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_estimate ROW TYPE OF _estimate;
  DECLARE v_minutes INT;

  CALL _compile_table(in_policy_id, v_table);
  -- So far in the future that neither clock skew nor a wrong time zone can explain it.
  SELECT IF(is_utc, 10, 1440) INTO v_minutes FROM _time_unit WHERE name = v_table.time_unit;
  CALL _estimate_statuses(v_table, -60 * v_minutes, v_estimate);
  IF v_estimate.unexpired_rows * 100
    < GREATEST(1, v_estimate.row_count - LEAST(v_estimate.row_count, v_estimate.invalid_time_rows)) THEN
    CALL _raise_refusal(CONCAT('retention_days cannot be 0, since hardly any row of ',
      v_table.schema_name, '.', v_table.table_name,
      ' is dated more than ', IF(v_minutes = 1440, 'a day', CONCAT(v_minutes, ' minutes')),
      ' in the future, so all would be deleted: give a whole number of days from 1 to 36500.',
      ' With a column of expiry times, 1 clears a backlog just as well'));
  END IF;
END;
