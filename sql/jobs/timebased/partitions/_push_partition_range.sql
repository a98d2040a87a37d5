CREATE OR REPLACE PROCEDURE _push_partition_range(in_context ROW TYPE OF _context, in_partition VARCHAR(64))
  SQL SECURITY INVOKER
  COMMENT 'Private. Gives in_partition key ranges, by which its rows are deleted until it is empty, unless it has
    some.'
BEGIN
  DECLARE v_range_id, v_id BIGINT UNSIGNED;

  CALL _insert_range(in_context.policy_id, 'key', in_partition, 0, v_range_id);
  IF v_range_id IS NOT NULL THEN
    CALL _push_timebased(in_context, 'split_range', v_range_id, NULL, v_id);
  END IF;
END;
