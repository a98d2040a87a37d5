CREATE OR REPLACE PROCEDURE _count_person_in_all_tables(in_cpr CHAR(10), OUT out_counts LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Counts the rows of in_cpr in each registered table, as JSON pairs of the policy id and the count,
    which is null where it is unknown.'
BEGIN
  DECLARE v_row_count BIGINT UNSIGNED;

  SET out_counts = '[]';
  FOR p IN (SELECT id FROM _policy ORDER BY id) DO
    CALL _count_person_rows(p.id, in_cpr, v_row_count);
    SET out_counts = JSON_ARRAY_APPEND(out_counts, '$', JSON_ARRAY(p.id, v_row_count));
  END FOR;
END;
