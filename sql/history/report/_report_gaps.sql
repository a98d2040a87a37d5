CREATE OR REPLACE PROCEDURE _report_gaps(in_from DATE, in_end DATETIME(6))
  SQL SECURITY INVOKER
  COMMENT 'Private. Shows the sequences of whole days on which a job had a period for a table, and nothing shows that
    it did its work there.'
BEGIN
  -- The last day whose runs may have been pruned, or NULL.
  DECLARE v_pruned_through DATE;
  DECLARE v_first_id BIGINT UNSIGNED;
  DECLARE v_oldest DATETIME(6);
  DECLARE v_is_pruned BOOL;

  -- From the remaining runs and not from history_days, which may have been shorter than it is now.
  SELECT MIN(id), IFNULL(MIN(started_at), UTC_TIMESTAMP(6)) INTO v_first_id, v_oldest FROM run;
  SELECT EXISTS (SELECT 1 FROM receipt WHERE created_at < v_oldest AND complete) INTO v_is_pruned FROM _one_row;
  IF v_is_pruned THEN
    SET v_pruned_through = DATE(v_oldest);
  ELSEIF v_first_id > 1 THEN
    -- Ids also have gaps for other reasons, but history_days is never less than this.
    SET v_pruned_through = LEAST(DATE(v_oldest), UTC_DATE() - INTERVAL 31 DAY);
  END IF;

  WITH
    day AS (
      SELECT in_from + INTERVAL n - 1 DAY AS day
      FROM JSON_TABLE(CONCAT('[', REPEAT('0,', GREATEST(0, DATEDIFF(in_end, in_from))), '0]'),
        '$[*]' COLUMNS (n FOR ORDINALITY)) AS numbers
      WHERE n <= DATEDIFF(in_end, in_from)
    ),
    expected AS (
      SELECT DISTINCT p.schema_name, p.table_name, CONCAT(p.rule) AS job, d.day
      FROM _period_span p JOIN day d ON d.day >= DATE(p.since) AND d.day < IFNULL(p.ended_at, in_end)
      WHERE p.rule_name IS NULL
    ),
    -- A run that finds its job paused also ends without an error, so it takes a count or a receipt for the table.
    good AS (
      SELECT schema_name, table_name, CONCAT(rule) AS job, DATE(created_at) AS day FROM receipt
      WHERE complete AND created_at >= in_from AND created_at < in_end
      UNION
      SELECT p.schema_name, p.table_name, CONCAT(r.job), DATE(t.stepped_at)
      FROM run r JOIN run_counter t ON t.run_id = r.id
      JOIN table_policy p ON p.id = t.policy_id
      WHERE NOT r.dry_run AND r.ended_at >= in_from AND r.started_at < in_end AND r.error IS NULL
    ),
    tried AS (
      SELECT CONCAT(job) AS job, DATE(started_at) AS day, MAX(error IS NOT NULL OR ended_at IS NULL) AS has_failed
      FROM run WHERE NOT dry_run AND started_at >= in_from AND started_at < in_end GROUP BY 1, 2
    ),
    missed AS (
      SELECT o.*, CASE
          WHEN o.day <= v_pruned_through THEN IF(o.job = 'timebased', 'no finished pass', 'unknown')
          WHEN t.day IS NULL THEN 'no run'
          WHEN t.has_failed THEN 'failed'
          ELSE 'no work'
        END AS why
      FROM (SELECT * FROM expected EXCEPT SELECT * FROM good) AS o LEFT JOIN tried t ON (t.job, t.day) = (o.job, o.day)
    )
  SELECT CONCAT(m.schema_name, '.', m.table_name) AS table_name, job AS rule, MIN(day) AS first_day,
    MAX(day) AS last_day, COUNT(*) AS days, why
  FROM (
    -- Consecutive days have the same distance from their rank.
    SELECT *, TO_DAYS(day) - ROW_NUMBER() OVER (PARTITION BY schema_name, table_name, job, why ORDER BY day) AS streak
    FROM missed
  ) AS m
  GROUP BY m.schema_name, m.table_name, job, why, streak
  ORDER BY 1, job DESC, first_day;
END;
