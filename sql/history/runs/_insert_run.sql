CREATE OR REPLACE PROCEDURE _insert_run(in_job VARCHAR(16), in_settings TEXT, OUT out_run_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records the start of a run, with the limits in the JSON object in_settings.'
BEGIN
  DECLARE c_max_rows INT DEFAULT 10000;
  DECLARE v_limit INT UNSIGNED
    DEFAULT LEAST(IFNULL(JSON_VALUE(in_settings, '$.query_limit') + 0, c_max_rows), c_max_rows);
  DECLARE v_found_no_table BOOL;

  SELECT COUNT(*) = 0 INTO v_found_no_table FROM table_policy WHERE state = 'registered';
  -- A page of identifiers must fit into a packet several times.
  INSERT INTO run (job, dry_run, started_by, started_at, max_chunk_rows, max_page_size, found_no_table)
  VALUES (in_job, JSON_EXTRACT(in_settings, '$.dry_run') <=> 'true', USER(), UTC_TIMESTAMP(6),
    GREATEST(1, LEAST(IFNULL(JSON_VALUE(in_settings, '$.chunk_rows') + 0, v_limit), v_limit)),
    GREATEST(1, LEAST(IFNULL(JSON_VALUE(in_settings, '$.page_size') + 0, 100), v_limit, @@max_allowed_packet DIV 64)),
    v_found_no_table);
  SET out_run_id = LAST_INSERT_ID();
END;
