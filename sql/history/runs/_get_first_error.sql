CREATE OR REPLACE PROCEDURE _get_first_error(in_run_id BIGINT UNSIGNED, INOUT io_error TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Replaces io_error with the first error that in_run_id has recorded, if any. The failure of a single
    operation ranks last.'
BEGIN
  SELECT IFNULL(
    (SELECT message FROM run_event WHERE run_id = in_run_id ORDER BY kind = 'failure', id LIMIT 1), io_error)
  INTO io_error FROM _one_row;
END;
