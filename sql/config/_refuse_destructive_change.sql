CREATE OR REPLACE PROCEDURE _refuse_destructive_change(in_policy_id INT UNSIGNED, in_change TEXT, in_counts_rows BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses the unconfirmed change made since the savepoint before_change, which in_change describes.
    If in_counts_rows, the message says how many more rows it would make expire now.'
BEGIN
  DECLARE v_after, v_before ROW TYPE OF compiled_table;
  DECLARE v_selection, v_previous ROW TYPE OF _selection;
  DECLARE v_estimate ROW TYPE OF _estimate;

  IF in_counts_rows THEN
    BEGIN
      -- The change is refused with or without the count.
      DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN END;
      CALL _compile_table(in_policy_id, v_after);
      CALL _select_expired(v_after, FALSE, '', 0, v_selection);
      ROLLBACK TO SAVEPOINT before_change;
      CALL _compile_table(in_policy_id, v_before);
      CALL _select_expired(v_before, FALSE, '', 0, v_previous);
      -- Rows that the change newly retains do not offset those that it makes expire.
      SET v_selection.status_sql = CONCAT('IF(', v_previous.is_expired_sql, ', 6, ', v_selection.status_sql, ')'),
        v_selection.status_columns = JSON_MERGE_PRESERVE(v_selection.status_columns, v_previous.status_columns);
      CALL _estimate_selection(v_before, v_selection, v_estimate);
    END;
  END IF;
  CALL _raise_refusal(CONCAT(in_change, ' deletes rows earlier',
    IFNULL(CONCAT(', ', IF(v_estimate.is_exact, '', 'about '),
      FORMAT(v_estimate.expired_rows, 0), ' more row(s) now'), ''),
    ', which cannot be undone: confirm it with TRUE as the last argument'));
END;
