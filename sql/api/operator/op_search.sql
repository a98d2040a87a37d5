CREATE OR REPLACE PROCEDURE op_search(in_terms TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Lists the operations that match all terms: id:N, type:KIND or JOB, and param:TEXT (table, subject, state,
    cause, or a CPR number).
    Example: CALL op_search(''type:delete_range param:LogEntry'');'
BEGIN
  DECLARE v_terms TEXT DEFAULT REGEXP_REPLACE(CONCAT(' ', in_terms, ' '), '\\s+(AND\\s+)?', ' ');
  DECLARE v_list TEXT;

  IF IFNULL(v_terms, '') NOT REGEXP '^( (id:[0-9]+|(type|param):\\S+))+ \\z' THEN
    CALL _raise_refusal('search with terms such as id:12, type:delete_range and param:LogEntry, separated by spaces');
  END IF;
  SET v_list = CONCAT('[', REPLACE(JSON_QUOTE(TRIM(v_terms)), ' ', '","'), ']');

  SELECT * FROM stack s WHERE NOT EXISTS (
    SELECT 1
    FROM JSON_TABLE(v_list, '$[*]' COLUMNS (term VARCHAR(500) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$')) AS t
    WHERE NOT CASE SUBSTRING_INDEX(term, ':', 1)
      WHEN 'id' THEN s.id = SUBSTRING(term, 4)
      WHEN 'type' THEN SUBSTRING(term, 6) IN (s.kind, s.job)
      ELSE LOCATE(LOWER(SUBSTRING(term, 7)), LOWER(CONCAT_WS(' ', s.table_name, s.subject, s.state, s.cause))) > 0
        OR EXISTS (SELECT 1 FROM deceased_staging
          WHERE operation_id = s.id AND cpr = REGEXP_REPLACE(SUBSTRING(term, 7), '[^[:alnum:]]', ''))
    END
  ) ORDER BY job, id DESC;
END;
