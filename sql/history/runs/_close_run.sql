CREATE OR REPLACE PROCEDURE _close_run(in_run_id BIGINT UNSIGNED, in_error TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records the end of a run, with its first recorded error or else in_error.'
BEGIN
  CALL _mask_identifiers(in_error);
  CALL _get_first_error(in_run_id, in_error);
  FOR attempt IN 1 .. 2 DO
    UPDATE run SET ended_at = UTC_TIMESTAMP(6), error = LEFT(in_error, 1000) WHERE id = in_run_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
