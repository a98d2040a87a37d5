CREATE OR REPLACE PROCEDURE _adjust_chunk_size(in_table_job_id BIGINT UNSIGNED, in_expired_rows INT,
  in_load_factor DOUBLE, in_error_class VARCHAR(16), INOUT io_chunk_rows INT, INOUT io_stored_chunk_rows INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Sets io_chunk_rows for the next chunk. The last one had in_expired_rows, and either used
    in_load_factor of its limits in time, rows and bytes, or failed with in_error_class, which is lock or too_large.'
BEGIN
  -- A small chunk is a poor predictor of a large one.
  DECLARE c_max_growth INT DEFAULT 2;
  DECLARE c_shrink_after_failure INT DEFAULT 4;
  -- The size does not cause a lock, so lock errors do not shrink chunks below this.
  DECLARE c_min_rows_after_lock INT DEFAULT 100;
  DECLARE v_previous_rows INT DEFAULT io_chunk_rows;
  DECLARE v_fitting_rows DOUBLE DEFAULT FLOOR(in_expired_rows / GREATEST(in_load_factor, 1e-6));

  SET io_chunk_rows = GREATEST(1, CASE
    WHEN in_error_class = 'too_large' THEN v_previous_rows DIV c_shrink_after_failure
    WHEN in_error_class = 'lock' THEN GREATEST(LEAST(v_previous_rows, c_min_rows_after_lock), v_previous_rows DIV 2)
    WHEN in_expired_rows * 2 >= v_previous_rows THEN LEAST(v_previous_rows * c_max_growth, v_fitting_rows)
    WHEN in_load_factor > 0.5 THEN LEAST(v_previous_rows, v_fitting_rows)
    ELSE v_previous_rows
  END);

  -- All workers share the row, so only a large change is worth its lock.
  IF io_chunk_rows <> v_previous_rows
    AND (in_error_class IS NOT NULL OR io_chunk_rows / io_stored_chunk_rows NOT BETWEEN 0.67 AND 1.5) THEN
    SET io_stored_chunk_rows = io_chunk_rows;
    FOR attempt IN 1 .. 2 DO
      UPDATE table_job SET chunk_rows = io_chunk_rows WHERE id = in_table_job_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
END;
