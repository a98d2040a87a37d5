CREATE OR REPLACE PROCEDURE _load_operation(in_id BIGINT UNSIGNED, OUT out_context ROW TYPE OF _context,
  OUT out_subject TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the context and the subject of the operation in_id, or refuses the id.'
BEGIN
  DECLARE v_table_job_id BIGINT UNSIGNED;
  DECLARE v_kind VARCHAR(24);

  SELECT table_job_id, kind, subject INTO v_table_job_id, v_kind, out_subject FROM _operation WHERE id = in_id;
  IF v_table_job_id IS NULL THEN
    CALL _raise_refusal(CONCAT('no operation has the id ', in_id, ': see op_list'));
  END IF;
  CALL _load_table_job(v_table_job_id, out_context);
  SET out_context.operation_id = in_id, out_context.kind = v_kind;
END;
