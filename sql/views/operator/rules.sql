-- One row per rule. NULL days keeps the rows for ever.
CREATE OR REPLACE VIEW rules AS
SELECT CONCAT(p.schema_name, '.', p.table_name) AS table_name, r.name, r.column_name, r.shown_values AS column_values,
  r.days, c.older_than AS cutoff
FROM retention_rule r JOIN _policy p ON p.id = r.policy_id JOIN _cutoff c ON c.policy_id = r.policy_id
  AND c.rule_name = r.name
ORDER BY p.schema_name, p.table_name, r.name;
