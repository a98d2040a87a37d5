CREATE OR REPLACE PROCEDURE release_person(in_cpr TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Ends the hold on a person. If there are several it ends none, and lists them for release_hold.
    Example: CALL release_person(''0101300000'', ''the complaint is closed'');'
BEGIN
  DECLARE v_cpr CHAR(10);
  DECLARE v_digest, v_label, v_list TEXT;
  DECLARE v_id, v_hold_count BIGINT UNSIGNED;

  CALL _parse_person(in_cpr, v_cpr, v_digest, v_label);
  CALL _require_reason(in_reason);
  CALL _begin_config_change();
  SELECT COUNT(*), MIN(id), GROUP_CONCAT(id, ' (', LEFT(reason, 60), ')' ORDER BY id SEPARATOR ', ')
  INTO v_hold_count, v_id, v_list FROM person_hold WHERE cpr = v_cpr;
  IF v_hold_count = 0 THEN
    CALL _raise_refusal('that person is not on hold: check the number');
  ELSEIF v_hold_count > 1 THEN
    CALL _raise_refusal(CONCAT('that person has ', v_hold_count,
      ' holds, so none was ended: call release_hold with the id of one of ', v_list));
  END IF;
  CALL _end_hold(v_id, in_reason, v_label, v_hold_count);
  CALL _commit_config_change();
  SELECT v_id AS released_hold, v_label AS label, v_hold_count AS holds_left;
END;
