CREATE OR REPLACE PROCEDURE release_hold(in_id BIGINT UNSIGNED, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Ends one hold, by its id in the view holds. The person''s rows are retained while any other hold remains.
    Example: CALL release_hold(1, ''the complaint is closed'');'
BEGIN
  DECLARE v_label TEXT;
  DECLARE v_remaining_holds INT;

  CALL _require_reason(in_reason);
  CALL _begin_config_change();
  CALL _end_hold(in_id, in_reason, v_label, v_remaining_holds);
  CALL _commit_config_change();
  SELECT in_id AS released_hold, v_label AS label, v_remaining_holds AS holds_left;
END;
