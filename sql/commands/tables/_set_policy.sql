CREATE OR REPLACE PROCEDURE _set_policy(in_schema TEXT, in_table TEXT, in_setting TEXT, in_value TEXT, in_confirm BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Changes one setting as one configuration change, and returns the cutoffs if it affects them.'
setting: BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_is_retired, v_has_rules BOOL;

  CALL _begin_config_change();
  CALL _look_up_policy(in_schema, in_table, v_id, v_is_retired);
  IF v_is_retired AND in_setting = 'person_column' AND in_value IS NULL THEN
    CALL _clear_retired_person_column(v_id, in_confirm);
    CALL _commit_config_change();
    LEAVE setting;
  END IF;
  CALL _find_policy(in_schema, in_table, v_id);
  CALL _raise_config_version(v_id);
  CALL _change_setting(v_id, in_setting, in_value, in_confirm);
  CALL _record_periods(v_id);
  SELECT COUNT(*) > 0 INTO v_has_rules FROM retention_rule WHERE policy_id = v_id;
  CASE
    WHEN in_setting = 'person_column' THEN CALL _recompile_table(v_id, 'person_column', NULL, in_value IS NOT NULL);
    WHEN in_setting = 'time_unit' THEN CALL _recompile_table(v_id, '', NULL, TRUE);
    WHEN in_setting = 'partition_wait_days' OR in_setting = 'retention_days' AND v_has_rules THEN
      CALL _recompile_table(v_id, '', NULL, FALSE);
    WHEN in_setting = 'deceased_off' AND in_value IS NOT NULL THEN CALL _reset_progress(v_id, 'deceased');
    ELSE BEGIN END;
  END CASE;
  CALL _commit_config_change();

  IF in_setting IN ('retention_days', 'deceased_wait', 'time_zone', 'time_unit', 'person_column') THEN
    CALL _show_preview_or_warning(v_id);
  END IF;
END;
