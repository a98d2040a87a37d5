-- Private. The key ranges that a pass must delete from, after splitting those that are long. Filter it by pass_id.
CREATE OR REPLACE VIEW _due_range AS
SELECT p.id AS pass_id, r.id, r.row_count, r.upto_key IS NULL OR r.row_count > 20000 AS is_long
FROM pass p JOIN table_statistics s ON s.policy_id = p.policy_id
JOIN range_summary r ON r.policy_id = p.policy_id AND r.scope = 'key'
WHERE NOT r.is_complete OR r.upto_key IS NULL OR r.row_count > 20000
  -- With a time index, only wholly expired ranges are due. The scan of the index finds the other rows.
  OR IF(s.needs_index_scan, r.newest_time < p.first_cutoff, r.oldest_time < p.first_cutoff
    OR r.referenced_rows + r.blocked_rows > 0 OR r.held_rows > 0 AND NOT s.config_version <=> p.config_version);
