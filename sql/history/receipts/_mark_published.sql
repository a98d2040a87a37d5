CREATE OR REPLACE PROCEDURE _mark_published(in_ids LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records that the broker has confirmed the receipts in the JSON array in_ids.'
BEGIN
  DECLARE v_ids_sql LONGTEXT;

  -- A list, because Galera refuses an UPDATE that joins a JSON_TABLE.
  SELECT IFNULL(GROUP_CONCAT(id), 'NULL') INTO v_ids_sql
  FROM JSON_TABLE(in_ids, '$[*]' COLUMNS (id BIGINT UNSIGNED PATH '$')) AS ids;
  CALL _begin_history_write();
  EXECUTE IMMEDIATE
    CONCAT('UPDATE receipt SET published_at = IFNULL(published_at, UTC_TIMESTAMP(6)) WHERE id IN (', v_ids_sql, ')');
  COMMIT;
END;
