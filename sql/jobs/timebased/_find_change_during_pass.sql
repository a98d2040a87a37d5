CREATE OR REPLACE PROCEDURE _find_change_during_pass(in_pass ROW TYPE OF pass, in_held_rows BIGINT UNSIGNED,
  OUT out_change TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Describes a configuration change that may have made rows expire after in_pass had read them, or
    returns NULL.'
BEGIN
  DECLARE v_config_version BIGINT UNSIGNED;

  CALL _get_config_version(in_pass.policy_id, v_config_version);
  IF v_config_version <> in_pass.config_version THEN
    -- Three hours are more than daylight saving moves a cutoff, and less than a day.
    SELECT CASE
      WHEN c.older_than > in_pass.first_cutoff + INTERVAL TIMESTAMPDIFF(SECOND, in_pass.started_at,
        in_pass.ended_at) SECOND
          + INTERVAL 3 HOUR
        AND EXISTS (SELECT 1 FROM period_history h WHERE (h.schema_name, h.table_name) = (p.schema_name, p.table_name)
          AND h.rule = 'timebased' AND h.since BETWEEN in_pass.started_at AND in_pass.ended_at)
        THEN 'the period was made shorter during the pass'
      WHEN in_held_rows > 0 AND EXISTS (
          SELECT 1 FROM audit_log WHERE logged_at BETWEEN in_pass.started_at AND in_pass.ended_at
            AND action = 'release_person')
        THEN 'a hold ended during the pass'
    END INTO out_change
    FROM table_policy p JOIN _cutoff c ON c.policy_id = p.id AND c.rule_name = '' WHERE p.id = in_pass.policy_id;
  END IF;
END;
