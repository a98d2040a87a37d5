CREATE OR REPLACE PROCEDURE _report_rules(in_from DATE, in_end DATETIME(6))
  SQL SECURITY INVOKER
  COMMENT 'Private. Shows the sums of the receipts for each rule that had a period or a receipt, with the cutoff and
    the oldest row of the last.'
BEGIN
  WITH total AS (
    SELECT schema_name, table_name, rule, rule_name, COUNT(id) AS receipts, SUM(rows_deleted) AS rows_deleted,
      IFNULL(SUM(child_rows), 0) AS child_rows, SUM(rule = 'deceased' AND complete) AS persons_erased,
      MAX(id) AS last_id
    FROM (
      SELECT schema_name, table_name, CONCAT(rule) AS rule, rule_name, id, rows_deleted, child_rows, complete
      FROM receipt
      WHERE created_at >= in_from AND created_at < in_end
      UNION ALL
      SELECT schema_name, table_name, CONCAT(rule), rule_name, NULL, 0, 0, FALSE FROM _period_span
      WHERE since < in_end AND IFNULL(ended_at, in_end) > in_from
    ) AS known
    GROUP BY schema_name, table_name, rule, rule_name
  )
  SELECT CONCAT(t.schema_name, '.', t.table_name) AS table_name, t.rule, t.rule_name, t.receipts, t.rows_deleted,
    t.child_rows, t.persons_erased,
    CAST(r.created_at AS DATETIME) AS last_receipt_at, r.cutoff, r.oldest_left,
    GREATEST(0, TIMESTAMPDIFF(DAY, r.oldest_left, r.cutoff)) AS days_overdue
  FROM total t LEFT JOIN receipt r ON r.id = t.last_id
  ORDER BY 1, t.rule DESC, t.rule_name;
END;
