CREATE OR REPLACE PROCEDURE _recover_truncation(in_operation_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Closes a truncation intent of in_operation_id whose result is unknown. Its rows are counted if they
    no longer exist.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_first_checksum, v_last_checksum INT UNSIGNED;
  DECLARE v_id_digest CHAR(32);

  FOR t IN (SELECT * FROM truncation WHERE operation_id = in_operation_id) DO
    SELECT * INTO v_table FROM compiled_table WHERE policy_id = t.policy_id;
    IF v_table.policy_id IS NULL THEN
      CALL _compile_table(t.policy_id, v_table);
    END IF;
    CALL _get_partition_id_digest(v_table.schema_name, v_table.table_name, t.partition_name, v_id_digest);
    -- Late rows can change the first and last key, and a rebuild or a failover the ids, so all must differ.
    -- For a dropped partition the digest is NULL, and we cannot know that we deleted its rows.
    IF v_id_digest <> t.table_id_digest THEN
      CALL _get_end_key_checksum(v_table, t.partition_name, FALSE, v_first_checksum);
      CALL _get_end_key_checksum(v_table, t.partition_name, TRUE, v_last_checksum);
    END IF;
    CALL _close_truncation(in_operation_id, v_id_digest <> t.table_id_digest
      AND NOT v_first_checksum <=> t.first_key_checksum AND NOT v_last_checksum <=> t.last_key_checksum);
  END FOR;
END;
