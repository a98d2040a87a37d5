CREATE OR REPLACE PROCEDURE _check_cutoffs(in_table ROW TYPE OF compiled_table, INOUT io_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the findings about the periods in force, and whether they are applied.'
BEGIN
  DECLARE v_policy ROW TYPE OF table_policy;
  DECLARE v_dead_by DATE;
  DECLARE v_warning TEXT;

  SELECT * INTO v_policy FROM table_policy WHERE id = in_table.policy_id;
  CALL _get_dead_by(v_policy.id, v_dead_by);
  FOR c IN (
    SELECT c.*, u.is_utc FROM _cutoff c JOIN _time_unit u ON u.name = v_policy.time_unit WHERE policy_id = v_policy.id
    ORDER BY rule_name
  ) DO
    CALL _add_finding(io_findings, 'ok', 'cutoffs', CONCAT(
      IF(c.rule_name = '', '', CONCAT('by the rule ', c.rule_name, ', ')),
      IFNULL(CONCAT('rows before ', c.older_than, ' (', IF(c.is_utc, 'UTC', c.zone),
        IF(v_policy.time_unit IN ('datetime', 'timestamp', 'date'), '', CONCAT(', in ', v_policy.time_unit)),
        ') are deleted: ', c.days, ' days'), 'rows are retained for ever'),
      IF(c.rule_name <> '' OR v_policy.person_column IS NULL OR v_policy.deceased_off IS NOT NULL, '',
        CONCAT('; so do persons dead by ', v_dead_by, ': ', v_policy.deceased_wait))), NULL);
  END FOR;

  CALL _find_time_column_warning(in_table, v_warning);
  IF v_warning IS NOT NULL THEN
    CALL _add_finding(io_findings, 'note', 'cutoffs', v_warning,
      'if age is to count from creation, register a column without ON UPDATE');
  END IF;
  IF NOT v_policy.enabled THEN
    CALL _add_finding(io_findings, 'note', 'cutoffs', 'the table is not enabled, so nothing is deleted',
      CONCAT('CALL enable_table(', QUOTE(v_policy.schema_name), ', ', QUOTE(v_policy.table_name), ')'));
  END IF;
END;
