CREATE OR REPLACE PROCEDURE _expect_released_rows(in_cpr CHAR(10))
  SQL SECURITY INVOKER
  COMMENT 'Private. Tells the brakes of each table to expect the rows of in_cpr, whose last hold has ended.'
BEGIN
  DECLARE v_row_count BIGINT UNSIGNED;

  FOR p IN (SELECT id FROM _policy WHERE person_column IS NOT NULL) DO
    CALL _count_person_rows(p.id, in_cpr, v_row_count);
    FOR attempt IN 1 .. 2 DO
      UPDATE timebased_brake SET released_rows = released_rows + IFNULL(v_row_count, 0) WHERE policy_id = p.id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
    FOR attempt IN 1 .. 2 DO
      UPDATE deceased_brake SET released_persons = released_persons + IFNULL(v_row_count > 0, 1) WHERE policy_id = p.id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END FOR;
END;
