CREATE OR REPLACE PROCEDURE _change_setting(in_policy_id INT UNSIGNED, INOUT io_setting TEXT, in_value TEXT,
  in_confirm BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stores and audits a setting, unless the change is destructive and not confirmed. io_setting becomes
    the setting''s exact name.'
BEGIN
  DECLARE v_before, v_after ROW TYPE OF table_policy;
  DECLARE v_dead_by_before, v_dead_by_after DATE;
  DECLARE v_old_value, v_change TEXT;
  DECLARE v_is_destructive BOOL;

  SELECT * INTO v_before FROM table_policy WHERE id = in_policy_id;
  SELECT dead_by INTO v_dead_by_before FROM _dead_by WHERE policy_id = in_policy_id;
  SAVEPOINT before_change;
  CALL _store_setting(in_policy_id, io_setting, in_value, v_old_value);
  SELECT * INTO v_after FROM table_policy WHERE id = in_policy_id;
  SELECT dead_by INTO v_dead_by_after FROM _dead_by WHERE policy_id = in_policy_id;
  IF io_setting = 'retention_days' AND v_after.retention_days = 0 THEN
    CALL _require_expiry_column(in_policy_id);
  END IF;

  SET v_change = CONCAT(' from ', IFNULL(v_old_value, 'NULL'), ' to ', IFNULL(in_value, 'NULL')),
    v_is_destructive = CASE io_setting
    WHEN 'retention_days' THEN v_after.retention_days < v_before.retention_days
    WHEN 'history_days' THEN v_after.history_days < v_before.history_days
    WHEN 'receipt_days' THEN v_after.receipt_days < v_before.receipt_days
    WHEN 'deceased_wait' THEN v_dead_by_after > v_dead_by_before
    -- The new zone can have a larger offset in either half of the year.
    WHEN 'time_zone' THEN (
      CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', v_after.time_zone)
        > CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', v_before.time_zone)
      OR CONVERT_TZ(UTC_TIMESTAMP() - INTERVAL 6 MONTH, '+00:00', v_after.time_zone)
        > CONVERT_TZ(UTC_TIMESTAMP() - INTERVAL 6 MONTH, '+00:00', v_before.time_zone)) IS NOT FALSE
    WHEN 'time_unit' THEN v_after.time_unit <> v_before.time_unit
    WHEN 'person_column' THEN NOT LOWER(v_after.person_column) <=> LOWER(v_before.person_column)
    ELSE FALSE
  END;
  IF v_is_destructive AND in_confirm IS NOT TRUE THEN
    CALL _refuse_destructive_change(in_policy_id,
      CONCAT('changing ', io_setting, ' of ', v_before.schema_name, '.', v_before.table_name, v_change),
      io_setting NOT IN ('history_days', 'receipt_days', 'deceased_wait'));
  END IF;
  IF NOT v_old_value <=> in_value THEN
    CALL _write_audit('set_policy', in_policy_id, CONCAT(io_setting, v_change), NULL);
  END IF;

  IF v_is_destructive AND io_setting IN ('time_unit', 'person_column') THEN
    CALL _expect_backlog(in_policy_id, 'timebased');
  ELSEIF v_is_destructive AND io_setting = 'deceased_wait' THEN
    CALL _expect_backlog(in_policy_id, 'deceased');
    -- An open pass has checked some persons under the longer wait, so it does not clear that backlog.
    FOR t IN (SELECT pass_id FROM table_job WHERE policy_id = in_policy_id AND job = 'deceased' AND is_real) DO
      CALL _record_pass_gap(t.pass_id);
    END FOR;
  END IF;
END;
