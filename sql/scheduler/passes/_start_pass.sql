CREATE OR REPLACE PROCEDURE _start_pass(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts a pass of a table job that the caller has locked, and that has no open one.'
BEGIN
  DECLARE v_result ROW TYPE OF _step_result;

  CALL _insert_pass(in_context, in_context.pass_id);
  CALL _attach_pass(in_context.table_job_id, in_context.pass_id);
  CALL _dispatch_event('start_pass', in_context, v_result);
END;
