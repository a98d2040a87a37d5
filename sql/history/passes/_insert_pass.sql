CREATE OR REPLACE PROCEDURE _insert_pass(in_context ROW TYPE OF _context, OUT out_pass_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records the start of a pass of in_context''s job, with the configuration version and the table''s
    cutoff.'
BEGIN
  DECLARE v_cutoff DATETIME;
  DECLARE v_config_version BIGINT UNSIGNED;

  SELECT older_than INTO v_cutoff FROM _cutoff WHERE policy_id = in_context.policy_id AND rule_name = '';
  CALL _get_config_version(in_context.policy_id, v_config_version);
  INSERT INTO pass (policy_id, job, dry_run_id, is_full, started_at, config_version, first_cutoff)
  VALUES (in_context.policy_id, in_context.job, IF(in_context.action = 'count', in_context.run_id, NULL),
    in_context.is_full IS TRUE, UTC_TIMESTAMP(6), v_config_version, v_cutoff);
  SET out_pass_id = LAST_INSERT_ID();
END;
