CREATE OR REPLACE PROCEDURE _add_row_counts(in_run_id BIGINT UNSIGNED, in_policy_id INT UNSIGNED,
  in_pass_id BIGINT UNSIGNED, in_read_rows BIGINT, in_deleted_rows BIGINT, in_child_rows BIGINT,
  in_rule_counts LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds a chunk to the counters of its run and pass. in_rule_counts, a chunk''s label_counts or NULL,
    divides in_deleted_rows among rules. Each connection has its own rows, so that workers never wait for each other.'
BEGIN
  IF in_rule_counts IS NOT NULL THEN
    FOR r IN (
      SELECT name, SUM(n) AS n FROM JSON_TABLE(CONCAT('[', in_rule_counts, ']'), '$[*]' COLUMNS (
        name VARCHAR(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[0]', n BIGINT PATH '$[1]')) AS pairs
      WHERE name <> '' GROUP BY name
    ) DO
      INSERT INTO run_counter (run_id, policy_id, pass_id, connection_id, rule_name, stepped_at,
        rows_read, rows_deleted, persons_checked, persons_erased, not_cpr)
      VALUES (in_run_id, in_policy_id, in_pass_id, CONNECTION_ID(), r.name, UTC_TIMESTAMP(6), 0, r.n, 0, 0, 0)
      ON DUPLICATE KEY UPDATE stepped_at = VALUES(stepped_at), rows_deleted = rows_deleted + r.n;
      SET in_deleted_rows = in_deleted_rows - r.n;
    END FOR;
  END IF;

  -- A key cannot be NULL, so the pass 0 stands for work outside a pass.
  INSERT INTO run_counter (run_id, policy_id, pass_id, connection_id, stepped_at, rows_read, rows_deleted, child_rows,
    persons_checked, persons_erased, not_cpr)
  VALUES (in_run_id, in_policy_id, IFNULL(in_pass_id, 0), CONNECTION_ID(), UTC_TIMESTAMP(6),
    in_read_rows, in_deleted_rows, in_child_rows, 0, 0, 0)
  ON DUPLICATE KEY UPDATE stepped_at = VALUES(stepped_at), rows_read = rows_read + in_read_rows,
    rows_deleted = rows_deleted + in_deleted_rows, child_rows = child_rows + in_child_rows;
END;
