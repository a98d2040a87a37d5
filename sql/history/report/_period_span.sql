-- Private. Each period with its end, which is NULL while it is in force.
CREATE OR REPLACE VIEW _period_span AS
SELECT * FROM (
  SELECT id, schema_name, table_name, rule, rule_name, period, since, account,
    LEAD(since) OVER (PARTITION BY schema_name, table_name, rule, rule_name ORDER BY id) AS ended_at
  FROM period_history
) AS spans
WHERE period IS NOT NULL;
