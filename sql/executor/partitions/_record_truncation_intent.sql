CREATE OR REPLACE PROCEDURE _record_truncation_intent(in_context ROW TYPE OF _context,
  in_table ROW TYPE OF compiled_table, in_partition VARCHAR(64), OUT out_stamp VARCHAR(300))
  SQL SECURITY INVOKER
  COMMENT 'Private. Records the intent to truncate in_partition if it was scanned under the current configuration and
    cutoff, and returns its write stamp. Otherwise out_stamp is NULL, and it is scanned again.'
BEGIN
  DECLARE v_scan ROW TYPE OF partition_scan;
  DECLARE v_config_version BIGINT UNSIGNED;
  DECLARE v_cutoff DATETIME;
  DECLARE v_first_checksum, v_last_checksum INT UNSIGNED;
  DECLARE v_id_digest CHAR(32);

  CALL _recover_truncation(in_context.operation_id);
  CALL _get_config_version(in_context.policy_id, v_config_version);
  SELECT older_than INTO v_cutoff FROM _cutoff WHERE policy_id = in_context.policy_id AND rule_name = '';
  SELECT * INTO v_scan FROM partition_scan
  WHERE operation_id = in_context.operation_id AND is_complete AND config_version = v_config_version
    AND cutoff <= v_cutoff;
  CALL _get_end_key_checksum(in_table, in_partition, FALSE, v_first_checksum);
  CALL _get_end_key_checksum(in_table, in_partition, TRUE, v_last_checksum);

  IF v_scan.write_stamp IS NOT NULL AND v_first_checksum IS NOT NULL THEN
    IF v_scan.overage_rows > 0 THEN
      -- This only tests the brake. The rows may still be deleted row by row, and must not be charged twice.
      SAVEPOINT before_charge;
      CALL _charge_overage_rows(in_context.policy_id, v_scan.overage_rows);
      ROLLBACK TO SAVEPOINT before_charge;
    END IF;
    CALL _get_partition_id_digest(in_table.schema_name, in_table.table_name, in_partition, v_id_digest);
    INSERT INTO truncation (operation_id, run_id, policy_id, pass_id, partition_name, rows_deleted, overage_rows,
      label_counts, table_id_digest, first_key_checksum, last_key_checksum)
    VALUES (in_context.operation_id, in_context.run_id, in_context.policy_id, in_context.pass_id, in_partition,
      v_scan.expired_rows, v_scan.overage_rows, v_scan.label_counts, v_id_digest, v_first_checksum, v_last_checksum);
    SET out_stamp = v_scan.write_stamp;
  END IF;
  -- A scan is valid for one attempt only.
  FOR attempt IN 1 .. 2 DO
    UPDATE partition_scan SET write_stamp = NULL WHERE operation_id = in_context.operation_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
