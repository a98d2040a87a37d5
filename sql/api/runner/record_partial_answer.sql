CREATE OR REPLACE PROCEDURE record_partial_answer(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED,
  in_token BIGINT UNSIGNED, in_dead LONGTEXT, in_answered INT UNSIGNED)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Records a response for the first in_answered persons of a request, none of whom was dead too
    early. The others are sent in a new request.
    Example: CALL record_partial_answer(17, 4711, 3, ''["0101300000"]'', 100);'
BEGIN
  CALL _process_response(in_run_id, in_operation_id, in_token, ROW(in_dead, IFNULL(in_answered, 0), 0, NULL));
END;
