CREATE OR REPLACE PROCEDURE _record_person_formats(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records for each person of an operation the irregular formats under which they have rows, and the
    rows that lack the leading zero.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_formats LONGTEXT;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  -- Persons whose birthday range had only regular formats are searched together, and the others one at a time.
  FOR batch IN (
    SELECT JSON_ARRAYAGG(cpr) AS cprs, may_be_irregular FROM deceased_staging
    WHERE operation_id = in_context.operation_id AND formats IS NULL
    GROUP BY may_be_irregular, IF(may_be_irregular, cpr, '')
  ) DO
    CALL _find_person_formats(v_table, batch.cprs, batch.may_be_irregular, v_formats);
    IF v_formats IS NOT NULL THEN
      FOR person IN (
        SELECT cpr, GROUP_CONCAT(IF(lacks_zero = 'true', NULL, literal)) AS formats,
          SUM(IF(lacks_zero = 'true', n, 0)) AS doubtful_rows
        FROM JSON_TABLE(v_formats, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[0]',
          literal TEXT PATH '$[1]', n BIGINT PATH '$[2]', lacks_zero VARCHAR(5) PATH '$[3]')) AS stored
        GROUP BY cpr
      ) DO
        FOR attempt IN 1 .. 2 DO
          UPDATE deceased_staging SET formats = person.formats, rows_doubtful = person.doubtful_rows
          WHERE table_job_id = in_context.table_job_id AND cpr = person.cpr;
          SET attempt = attempt + ROW_COUNT();
        END FOR;
      END FOR;
    END IF;
  END FOR;
  FOR attempt IN 1 .. 2 DO
    UPDATE deceased_staging FORCE INDEX (operation_id) SET formats = '' WHERE operation_id = in_context.operation_id
      AND formats IS NULL;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
