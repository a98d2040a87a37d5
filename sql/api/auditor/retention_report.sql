CREATE OR REPLACE PROCEDURE retention_report(in_from DATE, in_to DATE)
  SQL SECURITY DEFINER
  COMMENT 'Reports on some days, in UTC and both included. Its nine results are the scope, the totals per rule, the
    periods, the retained rows, the totals per day, the days without a good run, the holds, the brakes and the other
    changes.
    Example: CALL retention_report(''2027-03-01'', ''2027-03-31'');'
BEGIN
  DECLARE v_end DATETIME(6);

  IF NOT IFNULL(DATEDIFF(in_to, in_from) BETWEEN 0 AND 3660
    AND in_from >= '1970-01-01' AND in_to < '9999-01-01', FALSE) THEN
    CALL _raise_refusal('give the first and the last day of the report, in that order and at most ten years apart');
  END IF;
  -- One end for all the results, so that they agree while a job is writing receipts.
  SET v_end = LEAST(TIMESTAMP(in_to + INTERVAL 1 DAY), UTC_TIMESTAMP(6));

  -- The days of the report, and from when all receipts are sure to exist, where that is later than the first day.
  SELECT in_from AS first_day, in_to AS last_day, UTC_TIMESTAMP() AS made_at, (
    SELECT MAX(kept_from) FROM (
      SELECT schema_name, table_name, UTC_DATE() - INTERVAL receipt_days - 1 DAY AS kept_from FROM _policy
    ) AS p
    WHERE kept_from > in_from AND EXISTS (
      SELECT 1 FROM period_history h WHERE (h.schema_name, h.table_name) = (p.schema_name, p.table_name)
        AND h.since < LEAST(p.kept_from, in_to + INTERVAL 1 DAY))
  ) AS receipts_from;

  CALL _report_rules(in_from, v_end);

  -- Each period that was in force on some day, and who set it.
  SELECT CONCAT(p.schema_name, '.', p.table_name) AS table_name, p.rule, p.rule_name, p.period,
    CAST(p.since AS DATETIME) AS since, CAST(p.ended_at AS DATETIME) AS ended_at, p.account AS set_by
  FROM _period_span p WHERE p.since < v_end AND IFNULL(p.ended_at, v_end) > in_from
  ORDER BY 1, CONCAT(p.rule) DESC, p.rule_name, p.id;

  -- The retained rows in the last receipt of each table and of each person. Earlier receipts count the same rows.
  SELECT CONCAT(r.schema_name, '.', r.table_name) AS table_name, r.rule, r.rule_name,
    CAST(MAX(r.created_at) AS DATETIME) AS as_of,
    SUM(NULLIF(r.rows_stayed, 0)) AS rows_stayed, NULLIF(COUNT(r.person_digest), 0) AS persons,
    IFNULL(r.stayed_because, 'the work was stopped midway') AS because
  FROM (
    SELECT MAX(id) AS id FROM receipt WHERE created_at >= in_from AND created_at < v_end AND rule_name IS NULL
    GROUP BY schema_name, table_name, rule, person_digest
  ) AS last JOIN receipt r USING (id)
  WHERE r.rows_stayed > 0 OR NOT r.complete
  GROUP BY r.schema_name, r.table_name, r.rule, r.rule_name, r.stayed_because
  ORDER BY 1, CONCAT(r.rule) DESC, r.rule_name, because;

  -- The sums of the receipts for each day, table and job that has any.
  SELECT DATE(r.created_at) AS day, CONCAT(r.schema_name, '.', r.table_name) AS table_name, r.rule,
    SUM(r.rows_deleted) AS rows_deleted, SUM(r.rule = 'deceased' AND r.complete) AS persons_erased
  FROM receipt r WHERE r.created_at >= in_from AND r.created_at < v_end
  GROUP BY day, r.schema_name, r.table_name, r.rule
  ORDER BY 1, 2, r.rule;

  CALL _report_gaps(in_from, v_end);
  CALL _report_holds(in_from, v_end);

  -- Each brake that was pulled or released on these days, or was pulled before and not yet released.
  SELECT CAST(a.logged_at AS DATETIME) AS logged_at, account, action, table_name, subject, reason FROM audit_log a
  WHERE action IN ('pull_brake', 'release_brake') AND a.logged_at < v_end
    AND (a.logged_at >= in_from OR action = 'pull_brake' AND id IN (
      SELECT MAX(id) FROM audit_log
      WHERE action IN ('pull_brake', 'release_brake', 'unregister_table') AND logged_at < in_from GROUP BY table_name))
  ORDER BY id;

  -- The configuration changes other than holds and brakes. The op_ actions change no rule.
  SELECT CAST(a.logged_at AS DATETIME) AS logged_at, account, action, table_name, subject, reason FROM audit_log a
  WHERE a.logged_at >= in_from AND a.logged_at < v_end AND LEFT(action, 3) <> 'op_'
    AND action NOT IN ('hold_person', 'release_person', 'release_hold', 'check_person', 'pull_brake', 'release_brake')
  ORDER BY id;
END;
