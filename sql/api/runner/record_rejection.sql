CREATE OR REPLACE PROCEDURE record_rejection(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED,
  in_token BIGINT UNSIGNED, in_cause TEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. The service rejected this request but accepts others: halves it until one identifier fails
    alone.
    Example: CALL record_rejection(17, 4711, 3, ''unexpected status 409 from PersonInformation'');'
BEGIN
  CALL _process_response(in_run_id, in_operation_id, in_token,
    ROW(NULL, NULL, NULL, IFNULL(in_cause, 'PersonInformation rejected the request')));
END;
