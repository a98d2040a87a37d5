CREATE OR REPLACE PROCEDURE _check_death_rate(in_pass_id BIGINT UNSIGNED, in_person_count BIGINT UNSIGNED,
  in_dead_count BIGINT UNSIGNED, in_is_last_window BOOL, OUT out_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pulls the deceased brake if in_dead_count is too large a share of a window of in_person_count, and
    returns the cause. A pass whose windows are all acceptable releases it.'
BEGIN
  DECLARE v_pass ROW TYPE OF pass;
  DECLARE v_brake ROW TYPE OF deceased_brake;
  DECLARE v_policy ROW TYPE OF table_policy;
  DECLARE v_max_percent DECIMAL(5, 2);
  DECLARE v_unexpected_count BIGINT;

  SELECT * INTO v_pass FROM pass WHERE id = in_pass_id;
  SELECT * INTO v_brake FROM deceased_brake WHERE policy_id = v_pass.policy_id FOR UPDATE;
  SELECT * INTO v_policy FROM table_policy WHERE id = v_pass.policy_id;
  SET v_max_percent = GREATEST(IF(v_brake.has_finished, v_policy.brake_percent, v_policy.brake_first_percent),
      IFNULL(v_brake.accepted_percent, 0)),
    v_unexpected_count = CAST(in_dead_count AS SIGNED)
      - IFNULL(CAST(v_brake.blocked_persons + v_brake.released_persons AS SIGNED), 0);

  IF v_unexpected_count > v_policy.brake_persons
    AND v_unexpected_count * 100 > v_max_percent * GREATEST(in_person_count, in_dead_count) THEN
    SET out_cause = CONCAT('the brake is pulled: PersonInformation calls ', FORMAT(in_dead_count, 0), ' of ',
      FORMAT(in_person_count, 0), ' persons dead, more than ', v_max_percent + 0e0, '%');
    INSERT INTO deceased_brake (policy_id, cause, pass_id, seen_percent)
    VALUES (v_pass.policy_id, out_cause, in_pass_id, in_dead_count * 100 / GREATEST(in_person_count, in_dead_count))
    ON DUPLICATE KEY UPDATE cause = VALUES(cause), pass_id = VALUES(pass_id), seen_percent = VALUES(seen_percent);
    CALL _write_audit('pull_brake', v_pass.policy_id, out_cause, NULL);
  ELSEIF v_brake.cause IS NOT NULL AND in_is_last_window AND NOT v_pass.has_gaps THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE deceased_brake SET cause = NULL, pass_id = NULL WHERE policy_id = v_pass.policy_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
    CALL _write_audit('release_brake', v_pass.policy_id, v_brake.cause, 'a whole pass has had acceptable responses');
  END IF;
END;
