CREATE OR REPLACE PROCEDURE _record_periods(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds to period_history each period of in_policy_id that differs from its last entry. A retired
    policy has no periods.'
BEGIN
  DECLARE v_policy ROW TYPE OF table_policy;

  SELECT * INTO v_policy FROM table_policy WHERE id = in_policy_id;
  FOR p IN (
    WITH periods AS (
      SELECT 'timebased' AS rule, NULL AS rule_name, CONCAT('P', v_policy.retention_days, 'D') AS period,
        NULL AS recorded
      UNION ALL SELECT 'deceased', NULL, v_policy.deceased_wait, NULL FROM DUAL
        WHERE v_policy.person_column IS NOT NULL AND v_policy.deceased_off IS NULL
      UNION ALL SELECT 'timebased', name, IFNULL(CONCAT('P', days, 'D'), 'for ever'), NULL FROM retention_rule
        WHERE policy_id = in_policy_id
      UNION ALL SELECT CONCAT(rule), rule_name, NULL, period FROM period_history WHERE id IN (
        SELECT MAX(id) FROM period_history WHERE schema_name = v_policy.schema_name AND table_name = v_policy.table_name
        GROUP BY rule, rule_name)
    )
    SELECT rule, rule_name, IF(v_policy.state = 'registered', MAX(period), NULL) AS actual FROM periods
    GROUP BY rule, rule_name HAVING NOT actual <=> MAX(recorded) ORDER BY rule DESC, rule_name
  ) DO
    INSERT INTO period_history (schema_name, table_name, rule, rule_name, period, since, account)
    VALUES (v_policy.schema_name, v_policy.table_name, p.rule, p.rule_name, p.actual, UTC_TIMESTAMP(6), USER());
  END FOR;
END;
