CREATE OR REPLACE PROCEDURE _write_person_receipts(in_policy_id INT UNSIGNED, in_persons LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Writes a receipt for each JSON row in in_persons: number, cutoff date, deleted rows, child rows,
    retained rows and why they were retained.'
BEGIN
  DECLARE v_digests LONGTEXT;

  CALL _compute_digests(JSON_EXTRACT(in_persons, '$[*][0]'), v_digests);
  INSERT INTO receipt (message_id, schema_name, table_name, rule, cutoff, period, rows_deleted, child_rows, complete,
    rows_stayed, stayed_because, person_digest, created_at)
  SELECT UUID(), p.schema_name, p.table_name, 'deceased', e.dead_by, p.deceased_wait, e.deleted_rows, e.child_rows,
    e.cause IS NULL, e.retained_rows, e.cause, JSON_VALUE(v_digests, CONCAT('$."', e.cpr, '"')), UTC_TIMESTAMP(6)
  FROM table_policy p JOIN JSON_TABLE(in_persons, '$[*]' COLUMNS (
    cpr CHAR(10) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[0]', dead_by DATE PATH '$[1]',
    deleted_rows BIGINT PATH '$[2]', child_rows BIGINT PATH '$[3]', retained_rows BIGINT PATH '$[4]',
    cause VARCHAR(512) CHARACTER SET utf8mb4 PATH '$[5]')) AS e
  WHERE p.id = in_policy_id;
END;
