CREATE OR REPLACE PROCEDURE _close_truncation(in_operation_id BIGINT UNSIGNED, in_was_truncated BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the truncation intent of in_operation_id, and counts its rows if in_was_truncated.'
BEGIN
  DECLARE too_many_overage_rows CONDITION FOR 50010;
  -- The brake allowed these rows before they were deleted.
  DECLARE CONTINUE HANDLER FOR too_many_overage_rows BEGIN END;

  -- A failed operation can outlive the pass of its intent. Only its current pass can still write a receipt.
  FOR t IN (
    SELECT i.run_id, i.policy_id, IFNULL(o.pass_id, i.pass_id) AS pass_id, i.rows_deleted, i.label_counts,
      i.overage_rows
    FROM truncation i LEFT JOIN operation_stack o ON o.id = i.operation_id WHERE i.operation_id = in_operation_id
  ) DO
    IF in_was_truncated THEN
      CALL _add_row_counts(t.run_id, t.policy_id, t.pass_id, 0, t.rows_deleted, 0, t.label_counts);
    END IF;
    IF in_was_truncated AND t.overage_rows > 0 THEN
      CALL _charge_overage_rows(t.policy_id, t.overage_rows);
    END IF;
    FOR attempt IN 1 .. 2 DO
      DELETE FROM truncation WHERE operation_id = in_operation_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END FOR;
END;
