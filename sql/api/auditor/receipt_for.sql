CREATE OR REPLACE PROCEDURE receipt_for(in_cpr TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Shows each erasure of a person, and in each table whether they are held or staged and how many rows remain.
    Example: CALL receipt_for(''010130-0000'');'
BEGIN
  DECLARE v_cpr CHAR(10);
  DECLARE v_digest CHAR(44);
  DECLARE v_label, v_counts LONGTEXT;

  CALL _parse_person(in_cpr, v_cpr, v_digest, v_label);
  CALL _count_person_in_all_tables(v_cpr, v_counts);

  WITH actual AS (
    SELECT p.schema_name, p.table_name, c.n,
      EXISTS (SELECT 1 FROM person_hold WHERE cpr = v_cpr) AS held,
      EXISTS (SELECT 1 FROM table_job t JOIN deceased_staging s ON s.table_job_id = t.id
        WHERE t.policy_id = p.id AND t.dry_run_id IS NULL AND s.cpr = v_cpr) AS staged,
      EXISTS (SELECT 1 FROM receipt r WHERE person_digest = v_digest AND complete
        AND (r.schema_name, r.table_name) = (p.schema_name, p.table_name)) AS erased
    FROM JSON_TABLE(v_counts, '$[*]' COLUMNS (id INT PATH '$[0]', n BIGINT PATH '$[1]')) AS c
    JOIN _policy p ON p.id = c.id WHERE p.person_column IS NOT NULL
  )
  SELECT CONCAT(r.schema_name, '.', r.table_name) AS table_name, IF(r.complete, 'erased', 'partly erased') AS state,
    r.created_at AS erased_at, r.rows_deleted, actual.n AS rows_remaining, r.message_id
  FROM receipt r LEFT JOIN actual USING (schema_name, table_name) WHERE r.person_digest = v_digest
  UNION ALL
  SELECT CONCAT(schema_name, '.', table_name),
    CASE WHEN held THEN 'held' WHEN staged THEN 'staged' WHEN n IS NULL THEN 'unreadable' WHEN n > 0 THEN 'kept'
      ELSE 'no rows' END,
    NULL, NULL, n, NULL
  FROM actual WHERE held OR staged OR NOT (erased AND n <=> 0)
  ORDER BY table_name, erased_at IS NULL, erased_at;
END;
