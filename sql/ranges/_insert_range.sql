CREATE OR REPLACE PROCEDURE _insert_range(in_policy_id INT UNSIGNED, in_scope VARCHAR(8), in_partition VARCHAR(64),
  in_row_count BIGINT UNSIGNED, OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Inserts an unread range of about in_row_count rows that covers a whole table or in_partition.
    out_id is NULL if there are ranges already.'
BEGIN
  DECLARE v_exists BOOL;

  SELECT MIN(id) IS NOT NULL INTO v_exists FROM range_summary
  WHERE policy_id = in_policy_id AND scope = in_scope AND partition_name = in_partition;
  IF NOT v_exists THEN
    INSERT INTO range_summary (policy_id, scope, partition_name, row_count) VALUES (in_policy_id, in_scope,
      in_partition, in_row_count);
    SET out_id = LAST_INSERT_ID();
  END IF;
END;
