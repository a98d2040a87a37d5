CREATE OR REPLACE PROCEDURE _reset_timebased_job(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the statistics and summaries of a table. If it has more key ranges than fit in a
    transaction, the next plan deletes the rest.'
BEGIN
  DECLARE v_is_done BOOL;

  FOR attempt IN 1 .. 2 DO
    DELETE FROM table_statistics WHERE policy_id = in_context.policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  CALL _delete_ranges(in_context.policy_id, 'table', NULL, 1, v_is_done);
  CALL _delete_ranges(in_context.policy_id, 'time', NULL, 1, v_is_done);
  CALL _delete_ranges(in_context.policy_id, 'key', NULL, in_context.max_transaction_rows DIV 2, v_is_done);
END;
