CREATE OR REPLACE PROCEDURE _charge_overage_rows(in_policy_id INT UNSIGNED, in_row_count BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Counts in_row_count overage rows before their delete commits. Raises "overage" if that exceeds
    brake_surprise_rows within a day.'
BEGIN
  DECLARE v_brake ROW TYPE OF timebased_brake;
  DECLARE v_policy ROW TYPE OF table_policy;
  DECLARE v_released_rows, v_blocked_rows BIGINT UNSIGNED;

  SELECT * INTO v_brake FROM timebased_brake WHERE policy_id = in_policy_id FOR UPDATE;
  SELECT * INTO v_policy FROM table_policy WHERE id = in_policy_id;
  IF (v_brake.overage_since BETWEEN UTC_TIMESTAMP(6) - INTERVAL 1 DAY AND UTC_TIMESTAMP(6)) IS NOT TRUE THEN
    SET v_brake.overage_rows = 0, v_brake.overage_since = UTC_TIMESTAMP(6);
  END IF;
  -- Rows that a hold or a failure retained are expected.
  SET v_released_rows = LEAST(in_row_count, v_brake.released_rows),
    v_blocked_rows = LEAST(in_row_count - v_released_rows, v_brake.blocked_rows),
    v_brake.overage_rows = v_brake.overage_rows + in_row_count - v_released_rows - v_blocked_rows;

  IF v_brake.overage_rows > v_policy.brake_surprise_rows THEN
    CALL _raise_error('overage', CONCAT('the brake is pulled: more than ', FORMAT(v_policy.brake_surprise_rows, 0),
      ' rows are over ', v_policy.brake_surprise_days, ' days older than ', DATE(v_brake.finished_cutoff),
      ', the cutoff of the last finished pass, so their times may be wrong'));
  END IF;
  FOR attempt IN 1 .. 2 DO
    UPDATE timebased_brake SET overage_rows = v_brake.overage_rows, overage_since = v_brake.overage_since,
      released_rows = released_rows - v_released_rows, blocked_rows = blocked_rows - v_blocked_rows
    WHERE policy_id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
