CREATE OR REPLACE PROCEDURE _choose_scan_method(in_context ROW TYPE OF _context, OUT out_by_index_scan BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Decides whether a pass uses the time index alone, the key ranges, or the key ranges and then the
    time index. In the first case it pushes that scan.'
BEGIN
  -- Fewer expired rows than this are deleted along the time index.
  DECLARE c_backlog_rows INT DEFAULT 20000;
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_partitions LONGTEXT;
  DECLARE v_candidate_count, v_checksum INT UNSIGNED;
  DECLARE v_may_use_index BOOL;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  CALL _list_time_partitions(v_table, v_partitions);
  -- A scan of the index would delete the rows that wait for the truncation of their partition.
  SELECT v_table.time_index IS NOT NULL AND (v_partitions IS NULL OR partition_wait_days IS NULL) INTO v_may_use_index
  FROM table_policy WHERE id = in_context.policy_id;
  IF v_may_use_index THEN
    CALL _select_expired(v_table, TRUE, '', 0, v_selection);
    CALL _count_candidates(v_selection, c_backlog_rows, v_candidate_count);
  ELSEIF v_partitions IS NULL THEN
    CALL _get_end_key_checksum(v_table, '', TRUE, v_checksum);
  END IF;

  SET out_by_index_scan = (v_candidate_count < c_backlog_rows) IS TRUE;
  FOR attempt IN 1 .. 2 DO
    UPDATE table_statistics SET has_ranges = has_ranges AND by_partition = (v_partitions IS NOT NULL),
      by_partition = v_partitions IS NOT NULL, by_index_scan = out_by_index_scan,
      needs_index_scan = (v_candidate_count = c_backlog_rows) IS TRUE, last_key_checksum = v_checksum
    WHERE policy_id = in_context.policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  IF out_by_index_scan THEN
    CALL _add_planned_rows(in_context.pass_id, v_candidate_count);
    CALL _push_index_scan(in_context);
  END IF;
END;
