CREATE OR REPLACE PROCEDURE _set_death_rate_baseline(in_pass ROW TYPE OF pass, in_blocked_persons INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records that the complete pass in_pass has erased all dead persons but in_blocked_persons. That
    ends the effect of a release.'
BEGIN
  DECLARE v_config_version BIGINT UNSIGNED;

  CALL _get_config_version(in_pass.policy_id, v_config_version);
  FOR attempt IN 1 .. 2 DO
    UPDATE deceased_brake SET has_finished = TRUE, accepted_percent = NULL, blocked_persons = in_blocked_persons,
      released_persons = IF(in_pass.config_version = v_config_version, 0, released_persons)
    WHERE policy_id = in_pass.policy_id AND cause IS NULL;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
