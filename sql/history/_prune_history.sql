CREATE OR REPLACE PROCEDURE _prune_history(in_max_rows INT, in_max_batch_size INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes some of the runs, passes, audit entries and receipts that have outlived their retention:
    more than a run adds, and about in_max_rows at most.'
BEGIN
  DECLARE v_history_cutoff, v_audit_cutoff DATETIME;
  DECLARE v_is_publishing, v_has_old_audit BOOL;
  DECLARE v_batch_size INT UNSIGNED DEFAULT LEAST(20, in_max_batch_size);
  -- How many more rows this transaction may delete. A run or a pass is deleted after all its rows.
  DECLARE v_row_budget INT DEFAULT in_max_rows;
  DECLARE v_receipt_budget INT UNSIGNED DEFAULT in_max_rows DIV 5;

  SELECT UTC_TIMESTAMP() - INTERVAL MAX(history_days) DAY, UTC_TIMESTAMP() - INTERVAL MAX(receipt_days) DAY
  INTO v_history_cutoff, v_audit_cutoff FROM table_policy;
  FOR r IN (SELECT id FROM run WHERE started_at < v_history_cutoff ORDER BY started_at LIMIT v_batch_size) DO
    FOR attempt IN 1 .. 2 DO
      DELETE FROM run_event WHERE run_id = r.id LIMIT v_row_budget;
      SET v_row_budget = v_row_budget - ROW_COUNT();
      DELETE FROM run_counter WHERE run_id = r.id
        AND NOT EXISTS (SELECT 1 FROM pass WHERE id = pass_id AND ended_at IS NULL) LIMIT v_row_budget;
      SET v_row_budget = v_row_budget - ROW_COUNT();
      DELETE FROM pass WHERE dry_run_id = r.id LIMIT v_row_budget;
      SET v_row_budget = v_row_budget - ROW_COUNT();
    END FOR;
    DELETE FROM run WHERE id = r.id AND v_row_budget > 0;
    SET v_row_budget = v_row_budget - ROW_COUNT();
  END FOR;
  FOR p IN (
    SELECT id FROM pass p WHERE dry_run_id IS NULL AND ended_at < v_history_cutoff
      AND NOT EXISTS (SELECT 1 FROM table_job WHERE policy_id = p.policy_id AND pass_id = p.id) LIMIT 300
  ) DO
    FOR attempt IN 1 .. 2 DO
      DELETE FROM run_counter WHERE pass_id = p.id LIMIT v_row_budget;
      SET v_row_budget = v_row_budget - ROW_COUNT();
    END FOR;
    DELETE FROM pass WHERE id = p.id AND v_row_budget > 0;
    SET v_row_budget = v_row_budget - ROW_COUNT();
  END FOR;
  SELECT MIN(logged_at) < v_audit_cutoff INTO v_has_old_audit FROM audit_log;
  IF v_has_old_audit THEN
    FOR attempt IN 1 .. 2 DO
      DELETE FROM audit_log WHERE logged_at < v_audit_cutoff ORDER BY logged_at LIMIT v_batch_size;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;

  -- Where publish is in use, a receipt is retained until it has been sent.
  SELECT COUNT(*) INTO v_is_publishing FROM publisher;
  FOR p IN (
    SELECT schema_name, table_name, UTC_TIMESTAMP() - INTERVAL receipt_days DAY AS cutoff FROM table_policy p
    WHERE state = 'registered' AND EXISTS (SELECT 1 FROM receipt WHERE schema_name = p.schema_name
      AND table_name = p.table_name AND created_at < UTC_TIMESTAMP() - INTERVAL p.receipt_days DAY LIMIT 1)
  ) DO
    DELETE FROM receipt WHERE schema_name = p.schema_name AND table_name = p.table_name AND created_at < p.cutoff
      AND (published_at IS NOT NULL OR NOT v_is_publishing)
    ORDER BY created_at LIMIT v_receipt_budget;
    SET v_receipt_budget = v_receipt_budget - ROW_COUNT();
  END FOR;
END;
