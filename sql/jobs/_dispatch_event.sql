CREATE OR REPLACE PROCEDURE _dispatch_event(in_event VARCHAR(24), in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. The registry of jobs and operation kinds. It calls the handler that in_context''s kind or job has
    for in_event, if there is one.'
BEGIN
  CASE CONCAT(IF(in_event IN ('step', 'complete'), in_context.kind, in_context.job), '.', in_event)
    -- step: does a bounded piece of an operation, or hands it to the executor. op_info shows the handler's comment.
    WHEN 'delete_range.step' THEN CALL _step_delete_range(in_context, io_result);
    WHEN 'scan_index.step' THEN CALL _step_scan_index(in_context, io_result);
    WHEN 'plan_pass.step' THEN CALL _step_plan_pass(in_context, io_result);
    WHEN 'split_range.step' THEN CALL _step_split_range(in_context, io_result);
    WHEN 'rescan.step' THEN CALL _step_rescan(in_context, io_result);
    WHEN 'list_partitions.step' THEN CALL _step_list_partitions(in_context, io_result);
    WHEN 'check_partition.step' THEN CALL _step_check_partition(in_context, io_result);
    WHEN 'truncate_partition.step' THEN CALL _step_truncate_partition(in_context, io_result);
    WHEN 'list_persons.step' THEN CALL _step_list_persons(in_context, io_result);
    WHEN 'push_persons.step' THEN CALL _step_push_persons(in_context, io_result);
    WHEN 'erase_persons.step' THEN CALL _step_erase_persons(in_context, io_result);

    -- complete: follows the executor, in the transaction of its last chunk.
    WHEN 'delete_range.complete' THEN CALL _complete_delete_range(in_context, io_result);
    WHEN 'scan_index.complete' THEN CALL _complete_scan_index(in_context, io_result);
    WHEN 'truncate_partition.complete' THEN CALL _complete_truncate_partition(in_context, io_result);
    WHEN 'erase_persons.complete' THEN CALL _complete_erase_persons(in_context, io_result);

    -- check_due: returns the outcome not_due with a cause, or restart to replace the open pass.
    -- advance_pass: runs after an operation has ended, and may push more. The outcome wait keeps the pass open.
    -- end_pass: may return the outcome follow_up, for another pass once this run has deleted more rows.
    -- reset: deletes the job's progress on a table. The outcome due makes it forget its latest pass.
    WHEN 'timebased.check_due' THEN CALL _check_timebased_due(in_context, io_result);
    WHEN 'timebased.start_pass' THEN CALL _start_timebased_pass(in_context);
    WHEN 'timebased.advance_pass' THEN CALL _advance_timebased_pass(in_context);
    WHEN 'timebased.end_pass' THEN CALL _end_timebased_pass(in_context, io_result);
    WHEN 'timebased.drop_operation' THEN CALL _drop_timebased_operation(in_context, io_result);
    WHEN 'timebased.reset' THEN CALL _reset_timebased_job(in_context);
    WHEN 'timebased.describe' THEN CALL _describe_timebased_operation(in_context, io_result);

    WHEN 'deceased.check_due' THEN CALL _check_deceased_due(in_context, io_result);
    WHEN 'deceased.start_pass' THEN CALL _start_deceased_pass(in_context);
    WHEN 'deceased.advance_pass' THEN CALL _advance_deceased_pass(in_context, io_result);
    WHEN 'deceased.end_pass' THEN CALL _end_deceased_pass(in_context);
    WHEN 'deceased.drop_operation' THEN CALL _drop_deceased_operation(in_context);
    WHEN 'deceased.reset' THEN SET io_result.outcome = 'due';
    WHEN 'deceased.describe' THEN CALL _describe_deceased_operation(in_context, io_result);
    ELSE BEGIN END;
  END CASE;
END;
