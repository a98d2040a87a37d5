CREATE OR REPLACE PROCEDURE _push_timebased(in_context ROW TYPE OF _context, in_kind VARCHAR(24),
  in_range_id BIGINT UNSIGNED, in_partition VARCHAR(64), OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes an operation on the range in_range_id, on in_partition, or else on the whole table. out_id
    is NULL if one exists for it, as after a failure.'
BEGIN
  CALL _push_operation(in_context.table_job_id, in_context.pass_id, in_kind,
    IF(in_kind = 'scan_index', in_kind,
      COALESCE(CONCAT('range ', in_range_id), CONCAT('partition ', in_partition), in_kind)),
    'any_pass', in_range_id, in_partition, out_id);
END;
