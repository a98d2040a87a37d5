CREATE OR REPLACE PROCEDURE _show_preview(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the cutoffs of a table, and the estimated share of its rows that are expired.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_estimate ROW TYPE OF _estimate;
  DECLARE v_warning TEXT;

  CALL _load_compiled_table(in_policy_id, v_table);
  CALL _find_time_column_warning(v_table, v_warning);
  BEGIN
    DECLARE table_is_locked CONDITION FOR 1205;
    DECLARE EXIT HANDLER FOR table_is_locked
      SET v_warning = CONCAT_WS('; ', v_warning, 'the table is locked just now, so there is no estimate');
    CALL _estimate_statuses(v_table, 0, v_estimate);
  END;
  SELECT CONCAT(p.schema_name, '.', p.table_name) AS table_name, IF(p.enabled, 'yes', 'no') AS enabled,
    p.retention_days, c.older_than AS deletes_older_than, IF(u.is_utc, 'UTC', p.time_zone) AS time_zone,
    IF(p.person_column IS NULL OR p.deceased_off IS NOT NULL, NULL, d.dead_by) AS deletes_dead_by,
    v_estimate.row_count AS estimated_rows,
    ROUND(100 * v_estimate.expired_rows / GREATEST(v_estimate.row_count, 1), 1) AS estimated_percent_expired,
    p.time_unit,
    NULLIF(CONCAT_WS('; ', v_warning, CONCAT('it was unregistered with its children ', p.retired_children,
      ', whose rows are now retained: call register_child for each')), '') AS warning
  FROM table_policy p JOIN _cutoff c ON c.policy_id = p.id AND c.rule_name = '' JOIN _dead_by d ON d.policy_id = p.id
  JOIN _time_unit u ON u.name = p.time_unit
  WHERE p.id = in_policy_id;
END;
