CREATE OR REPLACE PROCEDURE _write_pass_receipts(in_pass ROW TYPE OF pass, in_is_complete BOOL,
  in_retained_rows BIGINT UNSIGNED, in_retained_cause TEXT, in_oldest_time DATETIME)
  SQL SECURITY INVOKER
  COMMENT 'Private. Writes the receipts of a timebased pass, with the cutoffs at its end: one for the table''s period,
    and one for each rule under which rows were deleted. Passes that deleted nothing leave one receipt a day.'
BEGIN
  DECLARE v_schema, v_table VARCHAR(64);
  DECLARE v_deleted_rows, v_child_rows, v_total_rows BIGINT UNSIGNED;
  DECLARE v_is_required BOOL;

  SELECT schema_name, table_name INTO v_schema, v_table FROM table_policy WHERE id = in_pass.policy_id;
  SELECT IFNULL(SUM(IF(rule_name = '', rows_deleted, 0)), 0), IFNULL(SUM(child_rows), 0),
    IFNULL(SUM(rows_deleted + child_rows), 0)
  INTO v_deleted_rows, v_child_rows, v_total_rows FROM run_counter WHERE pass_id = in_pass.id;

  SET v_is_required = v_total_rows > 0;
  IF NOT v_is_required AND in_pass.finished THEN
    SELECT NOT IFNULL((
      SELECT complete = in_is_complete FROM receipt WHERE schema_name = v_schema AND table_name = v_table
        AND created_at BETWEEN UTC_DATE() AND UTC_TIMESTAMP(6) AND rule = 'timebased' ORDER BY created_at DESC LIMIT 1
    ), FALSE) INTO v_is_required FROM _one_row;
  END IF;
  IF v_is_required THEN
    FOR r IN (
      WITH cutoffs AS (SELECT rule_name, older_than FROM _cutoff WHERE policy_id = in_pass.policy_id)
      SELECT counts.name, counts.deleted_rows, own.older_than, all_rules.has_rules, all_rules.overdue_seconds
      FROM (
        SELECT '' AS name, v_deleted_rows AS deleted_rows UNION ALL
        SELECT rule_name, SUM(rows_deleted) FROM run_counter WHERE pass_id = in_pass.id AND rule_name <> ''
        GROUP BY rule_name
      ) AS counts
      LEFT JOIN cutoffs own ON own.rule_name = counts.name
      -- With rules, in_oldest_time is shifted to the table's period. It gives the worst delay, but not its rule.
      JOIN (
        SELECT COUNT(*) > 1 AS has_rules,
          GREATEST(0, TIMESTAMPDIFF(SECOND, in_oldest_time, MAX(IF(rule_name = '', older_than, NULL))))
            AS overdue_seconds
        FROM cutoffs
      ) AS all_rules
      ORDER BY counts.name
    ) DO
      INSERT INTO receipt (message_id, schema_name, table_name, rule, rule_name, cutoff, period, rows_deleted,
        child_rows, complete, rows_stayed, stayed_because, oldest_left, created_at)
      SELECT UUID(), v_schema, v_table, 'timebased', NULLIF(r.name, ''), r.older_than,
        (SELECT period FROM period_history WHERE schema_name = v_schema AND table_name = v_table AND rule = 'timebased'
          AND rule_name <=> NULLIF(r.name, '') AND period IS NOT NULL ORDER BY id DESC LIMIT 1),
        r.deleted_rows, IF(r.name = '', v_child_rows, NULL), in_is_complete, IF(r.name = '', in_retained_rows, NULL),
        IF(r.name = '', LEFT(in_retained_cause, 512), NULL),
        IF(r.has_rules, r.older_than - INTERVAL r.overdue_seconds SECOND, in_oldest_time), UTC_TIMESTAMP(6)
      FROM _one_row;
    END FOR;
  END IF;
END;
