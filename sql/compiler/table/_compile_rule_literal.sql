CREATE OR REPLACE PROCEDURE _compile_rule_literal(in_table_sql TEXT, in_column ROW TYPE OF _column, in_value TEXT,
  OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Writes in_value as a number or in hex, never as the user''s text. Returns NULL if in_column cannot
    store it.'
BEGIN
  DECLARE v_column_sql TEXT;
  DECLARE illegal_mix CONDITION FOR 1267;
  DECLARE data_truncated CONDITION FOR 1265;
  DECLARE truncated_by_cast CONDITION FOR 1292;
  DECLARE wrong_type CONDITION FOR 1366;
  DECLARE EXIT HANDLER FOR illegal_mix, data_truncated, truncated_by_cast, wrong_type,
    SQLSTATE '22001', SQLSTATE '22003', SQLSTATE '22007' SET out_sql = NULL;

  IF in_column.type REGEXP '^(.*int|decimal|float|double|bit|year)$' THEN
    -- Compared with a number, any text would count as 0.
    SET out_sql = CASE
        WHEN in_value IN ('true', 'false') THEN CONCAT(in_value = 'true')
        WHEN in_value REGEXP '^-?[0-9]+([.][0-9]+)?\\z' THEN in_value
      END,
      out_sql = IF(in_column.type = 'float', CONCAT('CAST(', out_sql, ' AS FLOAT)'), out_sql);
  ELSEIF in_column.type = 'binary' THEN
    SET out_sql = CONCAT('_binary X''', HEX(in_value),
      REPEAT('00', GREATEST(0, CAST(in_column.length AS SIGNED) - LENGTH(in_value))), '''');
  ELSE
    SET out_sql = CONCAT(IF(in_column.type REGEXP 'binary|blob', '_binary', '_utf8mb4'), ' X''', HEX(in_value), '''');
  END IF;

  -- A value that no row can have is a mistake, and the rows that it should retain would be deleted.
  IF out_sql IS NOT NULL THEN
    CALL _quote_name(NULL, in_column.name, v_column_sql);
    EXECUTE IMMEDIATE CONCAT('BEGIN NOT ATOMIC DECLARE stored TYPE OF ', in_table_sql, '.', v_column_sql,
      '; SET stored = ', out_sql,
      '; IF (stored = ', out_sql, ') IS NOT TRUE THEN SIGNAL SQLSTATE ''22003''; END IF; END');
  END IF;
END;
