CREATE OR REPLACE PROCEDURE _change_rule(in_policy_id INT UNSIGNED, in_name TEXT, in_column TEXT, in_values LONGTEXT,
  in_days TEXT, in_confirm BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stores the rule in_name, which _validate_rule has accepted, or deletes it if in_values is NULL. It
    audits the change, and refuses a destructive one without in_confirm.'
BEGIN
  DECLARE v_policy ROW TYPE OF table_policy;
  DECLARE v_previous ROW TYPE OF retention_rule;
  DECLARE v_masked_values LONGTEXT DEFAULT in_values;
  DECLARE v_is_drop BOOL DEFAULT in_values IS NULL;
  DECLARE v_removes_no_value, v_adds_no_value, v_is_destructive BOOL;

  SELECT * INTO v_policy FROM table_policy WHERE id = in_policy_id;
  SELECT * INTO v_previous FROM retention_rule WHERE policy_id = in_policy_id AND name = in_name;
  IF NOT v_is_drop THEN
    -- Compared as text, because JSON_CONTAINS treats large numbers that are close as equal.
    SELECT LOWER(v_previous.column_name) = LOWER(in_column) AND MIN(is_listed),
      LOWER(v_previous.column_name) = LOWER(in_column) AND MIN(was_listed)
    INTO v_removes_no_value, v_adds_no_value FROM (
      SELECT MAX(side = 1) AS was_listed, MAX(side = 2) AS is_listed
      FROM JSON_TABLE(CONCAT('[', v_previous.column_values, ',', in_values, ']'), '$[*]' COLUMNS (
        side FOR ORDINALITY, NESTED PATH '$[*]' COLUMNS (value TEXT CHARACTER SET utf8mb4 PATH '$'))) AS both_sides
      GROUP BY MD5(value)
    ) AS compared;
  ELSEIF v_previous.name IS NULL THEN
    CALL _raise_refusal(CONCAT('the table has no rule called ', QUOTE(LEFT(in_name, 64)), ': see the view rules'));
  END IF;

  -- It is destructive if rows that no longer match can get a shorter period from the table or from another rule.
  IF v_is_drop OR v_previous.name IS NOT NULL AND NOT v_removes_no_value THEN
    SELECT IFNULL(v_previous.days, 36501) > MIN(days) INTO v_is_destructive FROM (
      SELECT retention_days AS days FROM table_policy WHERE id = in_policy_id
      UNION ALL SELECT days FROM retention_rule WHERE policy_id = in_policy_id AND name <> v_previous.name
    ) AS other_periods;
  END IF;

  SAVEPOINT before_change;
  IF v_is_drop THEN
    FOR attempt IN 1 .. 2 DO
      DELETE FROM retention_rule WHERE policy_id = in_policy_id AND name = in_name;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  ELSE
    -- It is also destructive if matching rows get a shorter period than this rule or the table gave them.
    SET v_is_destructive = v_is_destructive
      OR v_previous.name IS NOT NULL AND in_days + 0 < IFNULL(v_previous.days, 36501)
      OR v_adds_no_value IS NOT TRUE AND in_days + 0 < v_policy.retention_days;
    CALL _mask_identifiers(v_masked_values);
    REPLACE INTO retention_rule VALUES (in_policy_id, in_name, in_column, in_values, v_masked_values, in_days);
  END IF;

  IF v_is_destructive AND in_confirm IS NOT TRUE THEN
    CALL _refuse_destructive_change(in_policy_id,
      IF(v_is_drop, CONCAT('dropping the rule ', in_name),
        CONCAT('the rule ', in_name, ' on ', v_policy.schema_name, '.', v_policy.table_name)), TRUE);
  ELSEIF v_is_destructive THEN
    CALL _expect_backlog(in_policy_id, 'timebased');
  END IF;
  IF v_is_drop THEN
    CALL _write_audit('drop_rule', in_policy_id, in_name, NULL);
  ELSE
    CALL _write_audit('set_rule', in_policy_id, CONCAT(in_name, ', ', IFNULL(CONCAT(in_days, ' days'), 'for ever'),
      ', where ', in_column, ' is in ', v_masked_values), NULL);
  END IF;
  CALL _record_periods(in_policy_id);
END;
