CREATE OR REPLACE PROCEDURE _count_person_rows(in_policy_id INT UNSIGNED, in_cpr CHAR(10),
  OUT out_row_count BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Counts the rows that a hold on in_cpr protects in a table. It is NULL if the table has no person
    column or cannot be read.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_formats LONGTEXT;
  DECLARE v_has_person_column BOOL;
  DECLARE v_was_in_transaction BOOL DEFAULT @@in_transaction;
  DECLARE v_error ROW TYPE OF _error;
  -- The caller must not continue a transaction that the error has rolled back, or that has been killed.
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _get_last_error(v_error);
    IF v_was_in_transaction AND (NOT @@in_transaction OR v_error.class IN ('conflict', 'server', 'too_large')) THEN
      RESIGNAL;
    END IF;
  END;

  SELECT COUNT(person_column) INTO v_has_person_column FROM table_policy WHERE id = in_policy_id;
  IF v_has_person_column THEN
    CALL _load_compiled_table(in_policy_id, v_table);
    CALL _find_person_formats(v_table, JSON_ARRAY(in_cpr), TRUE, v_formats);
    SELECT IFNULL(SUM(n), 0) INTO out_row_count FROM JSON_TABLE(v_formats, '$[*]' COLUMNS (n BIGINT PATH '$[2]'))
      AS formats;
  END IF;
END;
