CREATE OR REPLACE PROCEDURE _delete_ranges(in_policy_id INT UNSIGNED, in_scope VARCHAR(8), in_partition VARCHAR(64),
  in_max_rows INT, OUT out_is_done BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes up to in_max_rows ranges of in_scope, in in_partition or for NULL in all. out_is_done says
    that none remains.'
BEGIN
  DECLARE v_range_count INT;

  SELECT COUNT(*) INTO v_range_count FROM range_summary
  WHERE policy_id = in_policy_id AND scope = in_scope AND (in_partition IS NULL OR partition_name = in_partition);
  IF v_range_count > 0 THEN
    FOR attempt IN 1 .. 2 DO
      DELETE FROM range_summary
      WHERE policy_id = in_policy_id AND scope = in_scope AND (in_partition IS NULL OR partition_name = in_partition)
      LIMIT in_max_rows;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
  SET out_is_done = v_range_count <= in_max_rows;
END;
