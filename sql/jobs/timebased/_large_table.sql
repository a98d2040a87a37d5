-- Private. The totals and statistics of the tables that are too large to be read in full by every run.
CREATE OR REPLACE VIEW _large_table AS
SELECT r.*, s.by_partition, s.last_key_checksum, s.config_version
FROM table_statistics s JOIN range_summary r ON r.policy_id = s.policy_id AND r.scope = 'table'
WHERE r.row_count > 100000;
