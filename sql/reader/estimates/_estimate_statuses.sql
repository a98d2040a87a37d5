CREATE OR REPLACE PROCEDURE _estimate_statuses(in_table ROW TYPE OF compiled_table, in_earlier_seconds BIGINT,
  OUT out_estimate ROW TYPE OF _estimate)
  SQL SECURITY INVOKER
  COMMENT 'Private. Estimates the rows of each timebased status, with the cutoffs moved back by in_earlier_seconds.'
BEGIN
  DECLARE v_selection ROW TYPE OF _selection;

  CALL _select_expired(in_table, FALSE, '', in_earlier_seconds, v_selection);
  CALL _estimate_selection(in_table, v_selection, out_estimate);
END;
