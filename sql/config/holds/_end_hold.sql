CREATE OR REPLACE PROCEDURE _end_hold(in_id BIGINT UNSIGNED, in_reason TEXT, OUT out_label TEXT,
  OUT out_remaining_holds INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Ends and audits the hold in_id. If it was the person''s last, the brakes expect that person''s
    rows.'
BEGIN
  DECLARE v_hold ROW TYPE OF person_hold;

  SELECT * INTO v_hold FROM person_hold WHERE id = in_id;
  IF v_hold.id IS NULL THEN
    CALL _raise_refusal(CONCAT('no hold has the id ', IFNULL(in_id, 'NULL'), ': see the view holds'));
  END IF;
  FOR attempt IN 1 .. 2 DO
    DELETE FROM person_hold WHERE id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  CALL _raise_config_version(0);
  SELECT v_hold.label, COUNT(*) INTO out_label, out_remaining_holds FROM person_hold WHERE cpr = v_hold.cpr;

  IF out_remaining_holds > 0 THEN
    CALL _write_audit('release_hold', NULL,
      CONCAT(v_hold.label, ', hold ', in_id, ' (', v_hold.reason, ')'), in_reason);
  ELSE
    CALL _write_audit('release_person', NULL, v_hold.label, in_reason);
    CALL _expect_released_rows(v_hold.cpr);
  END IF;
END;
