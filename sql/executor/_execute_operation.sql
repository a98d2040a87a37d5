CREATE OR REPLACE PROCEDURE _execute_operation(in_deadline DATETIME(6), INOUT io_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result, OUT out_error ROW TYPE OF _error)
  SQL SECURITY INVOKER
  COMMENT 'Private. The chunk loop. It applies io_context.action to io_result.target of the claimed operation, one
    chunk per transaction, and goes on to the next key range until in_deadline. It is called in a transaction, and
    leaves the last chunk uncommitted so that the job can complete the operation in it. If it holds no operation then,
    io_context.operation_id is NULL. An error is returned in out_error.'
BEGIN
  DECLARE c_max_read_rows INT DEFAULT 20000;
  -- Short enough that replicas and the application do not notice a chunk, and long enough to amortize its commit.
  DECLARE c_target_microseconds DOUBLE DEFAULT 100000;
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_chunk ROW TYPE OF _chunk;
  DECLARE v_delete_error ROW TYPE OF _error;
  DECLARE v_next_context ROW TYPE OF _context;
  DECLARE v_range_id BIGINT UNSIGNED;
  DECLARE v_partition VARCHAR(64);
  DECLARE v_from_key, v_cursor_key, v_upto_key, v_after, v_upto, v_sql LONGTEXT;
  DECLARE v_max_chunk_rows, v_max_listed_rows, v_row_limit, v_overage_rows INT;
  DECLARE v_overage_margin BIGINT;
  DECLARE v_started_at DATETIME(6);
  DECLARE v_needs_estimate, v_needs_savepoint, v_may_continue BOOL;
  DECLARE v_is_read_prepared, v_is_delete_prepared BOOL DEFAULT FALSE;
  -- An exception would discard the INOUT parameters, which say what the scheduler has to recover.
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _get_last_error(out_error);
    IF out_error.class IN ('server', 'read_only') THEN
      RESIGNAL;
    END IF;
  END;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = io_context.policy_id;
  SELECT partition_name INTO v_partition FROM operation_cursor WHERE operation_id = io_context.operation_id;
  IF io_result.target = 'subject_list' THEN
    CALL _select_subjects(v_table, io_result.subjects, io_result.subject_formats, v_selection);
  ELSE
    CALL _select_expired(v_table, io_result.target = 'time_range', v_partition, 0, v_selection);
    CALL _get_overage_margin(io_context.policy_id, v_selection.cutoff, v_overage_margin);
  END IF;
  CALL _get_chunk_limits(io_context, v_table, v_selection.uses_key, v_max_chunk_rows, v_max_listed_rows);
  SET v_needs_estimate = io_context.action <> 'count'
      AND COALESCE(v_table.descendants, v_table.row_size_sql) IS NOT NULL,
    v_needs_savepoint = COALESCE(v_selection.label_sql, v_table.descendants) IS NOT NULL;

  chunks: LOOP
    SELECT range_id, from_key, cursor_key, upto_key INTO v_range_id, v_from_key, v_cursor_key, v_upto_key
    FROM operation_cursor WHERE operation_id = io_context.operation_id;

    -- 1. Read, without locks, as many rows as one transaction may delete.
    SET io_context.chunk_rows = LEAST(io_context.chunk_rows, v_max_chunk_rows),
      v_row_limit = IF(io_context.action = 'count', c_max_read_rows, io_context.chunk_rows);
    REPEAT
      IF NOT v_is_read_prepared THEN
        CALL _prepare_read(v_selection, v_cursor_key, v_upto_key);
        SET v_is_read_prepared = v_selection.has_placeholders;
      END IF;
      CALL _read_chunk(v_cursor_key, v_upto_key, c_max_read_rows, v_row_limit, v_chunk);
      IF v_needs_estimate AND v_chunk.expired_rows > 0 THEN
        CALL _estimate_chunk_size(v_table, v_selection, io_context.max_transaction_rows, v_chunk);
        SET v_row_limit = GREATEST(1, v_chunk.expired_rows DIV 4);
      END IF;
    UNTIL v_chunk.load_factor <= 1 OR v_chunk.expired_rows = 1 END REPEAT;

    -- 2. Apply the action.
    IF io_context.action = 'count' THEN
      CALL _count_labels(v_selection, v_chunk);
      SET v_chunk.deleted_rows = v_chunk.expired_rows;
    ELSEIF io_context.action = 'delete' AND v_chunk.expired_rows > 0 THEN
      SET v_overage_rows = 0, v_delete_error.class = NULL;
      IF v_chunk.oldest_expired_time < v_selection.cutoff - INTERVAL v_overage_margin SECOND THEN
        CALL _count_overage_rows(v_table, v_selection, v_partition, v_overage_margin, v_chunk, v_overage_rows);
        SET v_is_read_prepared = FALSE;
      END IF;
      CALL _require_innodb(v_table.schema_scope);
      SET v_started_at = UTC_TIMESTAMP(6);

      -- A range DELETE locks and unlocks each row that it reads, which beats a key list unless few are expired.
      IF v_selection.uses_key AND NOT v_table.has_children AND v_chunk.load_factor <= 1
        AND (v_chunk.expired_rows * 12 >= v_chunk.row_count OR v_chunk.expired_rows > v_max_listed_rows) THEN
        IF NOT v_is_delete_prepared THEN
          CALL _compile_range_template(v_table.key_index, v_selection.filter_sql, v_cursor_key, v_chunk.end_key, v_sql);
          CALL _compile_delete(v_selection, v_table.key_index, v_sql, '?', v_sql);
          CALL _prepare_delete(io_context.policy_id, v_sql);
          SET v_is_delete_prepared = v_selection.has_placeholders;
        END IF;
        IF v_needs_savepoint THEN
          CALL _count_labels(v_selection, v_chunk);
          SAVEPOINT before_delete;
        END IF;
        BEGIN
          DECLARE EXIT HANDLER FOR SQLEXCEPTION CALL _catch_row_error(v_delete_error);
          SET v_after = SUBSTRING_INDEX(v_cursor_key, '|', 1), v_upto = SUBSTRING_INDEX(v_chunk.end_key, '|', 1);
          EXECUTE minlog2_delete USING v_after, v_after, v_upto, v_upto, v_chunk.expired_rows;
          SET v_chunk.deleted_rows = ROW_COUNT();
        END;
        -- The label and child counts are valid only if every row was deleted.
        IF v_needs_savepoint AND v_chunk.deleted_rows < v_chunk.expired_rows THEN
          ROLLBACK TO SAVEPOINT before_delete;
          SET v_chunk.deleted_rows = 0;
        END IF;
      END IF;

      -- The slower path, for children, locked rows, errors, and a DELETE that a kill turned into a no-op.
      IF v_chunk.deleted_rows < v_chunk.expired_rows THEN
        CALL _delete_by_key(v_table, v_selection, io_context.max_transaction_rows, v_delete_error, v_chunk);
        SET v_is_delete_prepared = FALSE;
      END IF;
      -- A chunk in which rows had to be deleted singly counts as full, so that the next is no larger.
      -- Rounds have their own time limit, and in smaller chunks a chain of references would only need more passes.
      SET v_chunk.load_factor = GREATEST(
        TIMESTAMPDIFF(MICROSECOND, v_started_at, UTC_TIMESTAMP(6)) / c_target_microseconds
          / GREATEST(1, v_chunk.round_count),
        IF(v_chunk.failed_rows + v_chunk.locked_rows > 0, v_chunk.expired_rows / (io_context.chunk_rows + 0e0),
          v_chunk.load_factor));
      IF io_context.chunk_rows < v_max_chunk_rows OR v_chunk.load_factor * v_max_chunk_rows > v_chunk.expired_rows THEN
        CALL _adjust_chunk_size(io_context.table_job_id, v_chunk.expired_rows, v_chunk.load_factor, NULL,
          io_context.chunk_rows, io_context.stored_chunk_rows);
      END IF;

      -- 3. Check the guards. After the DELETE, any column or foreign key that it was subject to is visible.
      CALL _verify_schema(v_table.schema_scope, v_table.schema_hash);
      -- The retained rows may be the overage ones, and must not be charged each time that they are read.
      SET v_overage_rows = v_overage_rows - (v_chunk.referenced_rows + v_chunk.failed_rows + v_chunk.locked_rows);
      IF v_overage_rows > 0 AND v_chunk.deleted_rows > 0 THEN
        CALL _charge_overage_rows(io_context.policy_id, v_overage_rows);
      END IF;
      IF io_context.max_rows_per_second IS NOT NULL THEN
        CALL _charge_rate_limit(io_context.policy_id, io_context.max_rows_per_second, v_chunk.deleted_rows);
      END IF;
    END IF;

    -- 4. Record the counters, the summary and the cursor.
    CALL _add_row_counts(io_context.run_id, io_context.policy_id, io_context.pass_id, v_chunk.row_count,
      v_chunk.deleted_rows, v_chunk.child_rows, IF(io_result.target = 'subject_list', NULL, v_chunk.label_counts));
    IF v_range_id IS NOT NULL
      AND (v_cursor_key <=> v_from_key OR v_chunk.is_last OR v_chunk.deleted_rows < v_chunk.row_count) THEN
      CALL _add_chunk_to_summary(v_range_id, v_cursor_key <=> v_from_key, v_chunk);
    END IF;
    -- A subject with referenced rows is not erased, so those count as failed.
    IF io_result.target = 'subject_list' AND v_chunk.referenced_rows > 0 THEN
      SET v_chunk.failed_rows = v_chunk.failed_rows + v_chunk.referenced_rows,
        v_chunk.cause = IFNULL(v_chunk.cause, 'rows of a registered table refer to them');
    END IF;
    CALL _advance_cursor(io_context.operation_id, v_chunk.end_key, v_chunk.deleted_rows, v_chunk.locked_rows,
      v_chunk.failed_rows, v_chunk.cause);
    SET io_result.outcome = 'continue';
    IF v_chunk.is_last THEN
      SELECT CASE WHEN locked_count > 0 THEN 'locked' WHEN failed_count > 0 THEN 'failed' ELSE 'finished' END,
        IF(locked_count > 0, CONCAT(locked_count, ' row(s) remain locked by another transaction'),
          CONCAT(failed_count, ' row(s) cannot be deleted: ', cause))
      INTO io_result.outcome, io_result.cause FROM operation_cursor WHERE operation_id = io_context.operation_id;
    END IF;

    -- 5. Return to the scheduler, or commit and lock the operation for the next chunk.
    IF io_result.target = 'subject_list' OR UTC_TIMESTAMP(6) >= in_deadline
      OR io_result.outcome <> 'continue' AND (io_result.outcome, io_result.target) <> ('finished', 'key_range') THEN
      LEAVE chunks;
    ELSEIF io_result.outcome = 'finished' THEN
      -- The next operation is claimed first, so that the last one of a pass is left to the scheduler.
      SET v_next_context = io_context;
      CALL _claim_operation(io_context.kind, v_partition, v_next_context);
      IF v_next_context.operation_id IS NULL THEN
        LEAVE chunks;
      END IF;
      CALL _delete_operation(io_context.operation_id);
      SET io_context = v_next_context;
    END IF;
    CALL _commit_work(io_context.is_galera, io_context.action, io_context.change_count);

    CALL _begin_work(io_context.is_galera, io_context.action, io_context.change_count);
    SET v_may_continue = TRUE;
    IF io_context.max_rows_per_second IS NOT NULL THEN
      CALL _acquire_rate_limit(io_context.policy_id, v_may_continue);
    END IF;
    SET io_context.operation_id = IF(v_may_continue, io_context.operation_id, NULL);
    CALL _lock_operation(io_context.operation_id, io_context.kind, io_context.pass_id, io_context.attempts);
    IF io_context.operation_id IS NULL THEN
      LEAVE chunks;
    END IF;
  END LOOP;

  SET io_result.label_counts = v_chunk.label_counts, io_result.child_rows = v_chunk.child_rows,
    io_result.is_end_of_range = v_chunk.is_last, io_result.after_key = v_cursor_key,
    io_result.end_key = v_chunk.end_key, io_result.is_cleared = v_chunk.deleted_rows = v_chunk.row_count;
END;
