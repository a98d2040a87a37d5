CREATE OR REPLACE PROCEDURE _merge_empty_ranges(in_policy_id INT UNSIGNED, in_max_merges INT, OUT out_is_done BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Merges up to in_max_merges empty key ranges into their successors, so that the ranges are few and
    still cover every key. An empty partition needs no range.'
merging: BEGIN
  DECLARE v_empty ROW TYPE OF range_summary;
  DECLARE v_next_id BIGINT UNSIGNED;
  DECLARE v_merge_count INT DEFAULT 0;
  DECLARE v_is_in_use BOOL;

  SET out_is_done = FALSE;
  FOR r IN (
    SELECT id FROM range_summary
    WHERE policy_id = in_policy_id AND scope = 'key' AND oldest_time IS NULL AND row_count = 0 AND is_complete
    ORDER BY upto_key IS NULL, id
  ) DO
    SELECT * INTO v_empty FROM range_summary WHERE id = r.id;
    SELECT MAX(id) INTO v_next_id FROM range_summary FORCE INDEX (successor)
    WHERE policy_id = in_policy_id AND from_key = v_empty.upto_key AND partition_name = v_empty.partition_name;
    SELECT COUNT(*) INTO v_is_in_use FROM table_job t JOIN operation_stack o ON o.table_job_id = t.id
    WHERE t.policy_id = in_policy_id AND o.subject IN (CONCAT('range ', r.id), CONCAT('range ', v_next_id));

    IF NOT v_is_in_use
      AND (v_next_id IS NOT NULL OR v_empty.partition_name <> '' AND COALESCE(v_empty.from_key,
        v_empty.upto_key) IS NULL) THEN
      FOR attempt IN 1 .. 2 DO
        UPDATE range_summary SET from_key = v_empty.from_key WHERE id = v_next_id;
        SET attempt = attempt + ROW_COUNT();
      END FOR;
      FOR attempt IN 1 .. 2 DO
        DELETE FROM range_summary WHERE id = r.id;
        SET attempt = attempt + ROW_COUNT();
      END FOR;
      SET v_merge_count = v_merge_count + 1;
      IF v_merge_count = in_max_merges THEN
        LEAVE merging;
      END IF;
    END IF;
  END FOR;
  SET out_is_done = TRUE;
END;
