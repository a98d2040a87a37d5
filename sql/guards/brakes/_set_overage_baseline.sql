CREATE OR REPLACE PROCEDURE _set_overage_baseline(in_pass ROW TYPE OF pass, in_blocked_rows BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records the cutoff of the complete pass in_pass, and the expired rows that it could not delete.
    Rows of holds that ended during the pass are still expected.'
BEGIN
  DECLARE v_config_version BIGINT UNSIGNED;
  DECLARE v_cutoff DATETIME;

  CALL _get_config_version(in_pass.policy_id, v_config_version);
  -- Rows may be waiting for the rest of their partition.
  SELECT LEAST(in_pass.first_cutoff, c.older_than) - INTERVAL IFNULL(p.partition_wait_days, 0) DAY INTO v_cutoff
  FROM _cutoff c JOIN table_policy p ON p.id = in_pass.policy_id
  WHERE c.policy_id = in_pass.policy_id AND c.rule_name = '';
  FOR attempt IN 1 .. 2 DO
    UPDATE timebased_brake SET finished_cutoff = DATE(v_cutoff), is_waived = FALSE, blocked_rows = in_blocked_rows,
      released_rows = IF(in_pass.config_version = v_config_version, 0, released_rows)
    WHERE policy_id = in_pass.policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
