CREATE OR REPLACE PROCEDURE _describe_index(in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci, in_index VARCHAR(64), in_key_index VARCHAR(64),
  in_is_reversed BOOL, in_identity_sql TEXT, OUT out_descriptor TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the index descriptor of in_index: JSON with the SQL fragments that scan it in order. A key
    is SQL literals joined by commas. A position is a key, followed by a bar and the CPR number if the key contains
    one.'
BEGIN
  DECLARE c_bytes_sql TEXT DEFAULT 'UNHEX(SUBSTRING_INDEX(SUBSTRING_INDEX(?, "''", 2), "''", -1))';
  DECLARE v_index_sql, v_column_sql, v_literal_sql, v_columns_sql, v_order_sql, v_key_sql, v_display_sql TEXT;
  DECLARE v_text_sql, v_person_sql, v_placeholder_sql TEXT;
  DECLARE v_parts TEXT DEFAULT '[]';
  DECLARE v_key_bytes INT DEFAULT 0;

  -- InnoDB appends the table's key to each index, which makes every entry unique.
  FOR part IN (
    SELECT i.name, i.is_descending XOR in_is_reversed AS is_descending, c.type, c.full_type, c.charset, c.collation,
      c.is_nullable, c.max_ordinal, c.max_bytes, c.extra
    FROM _index_column i JOIN _column c ON c.schema_name = in_schema AND c.table_name = in_table AND c.name = i.name
    WHERE i.schema_name = in_schema AND i.table_name = in_table AND i.index_name IN (in_index, in_key_index)
    ORDER BY i.index_name <> in_index, i.position
  ) DO
    CALL _quote_name(NULL, part.name, v_column_sql);
    IF NOT JSON_CONTAINS(v_parts, JSON_OBJECT('sql', v_column_sql)) THEN
      CALL _compile_literal_expression(v_column_sql, part.type, part.charset, v_literal_sql);
      -- A key of one column is bound to a placeholder, as a literal. Any other key is written into the statement.
      SET v_placeholder_sql = CASE
          WHEN v_columns_sql IS NOT NULL THEN NULL
          WHEN part.type REGEXP '^(tiny|small|medium|big)?int$'
            THEN CONCAT('CAST(? AS ', IF(part.full_type LIKE '%unsigned%', 'UNSIGNED', 'SIGNED'), ')')
          WHEN part.type = 'uuid' THEN 'CAST(TRIM("''" FROM ?) AS UUID)'
          WHEN part.type LIKE '%binary' THEN c_bytes_sql
          WHEN part.type LIKE '%char'
            THEN CONCAT('CONVERT(', c_bytes_sql, ' USING ', part.charset, ') COLLATE ', part.collation)
        END,
        v_columns_sql = CONCAT_WS(', ', v_columns_sql, v_column_sql),
        v_order_sql = CONCAT_WS(', ', v_order_sql, CONCAT(v_column_sql, IF(part.is_descending, ' DESC', ''))),
        v_key_sql = CONCAT_WS(', ",", ', v_key_sql,
          IF(part.is_nullable, CONCAT('IFNULL(', v_literal_sql, ', "NULL")'), v_literal_sql)),
        v_display_sql = CONCAT_WS(', ', v_display_sql, IF(part.type LIKE '%binary' OR part.type = 'bit',
          CONCAT('HEX(', v_column_sql, ')'), CONCAT('CONVERT(', v_column_sql, ' USING utf8mb4)'))),
        v_key_bytes = v_key_bytes + 2 * part.max_bytes + 20,
        v_parts = JSON_ARRAY_APPEND(v_parts, '$', JSON_OBJECT('sql', v_column_sql, 'literal', v_literal_sql,
          'is_descending', part.is_descending + 0, 'is_nullable', part.is_nullable + 0,
          'max_ordinal', part.max_ordinal));
      IF part.type REGEXP 'char|binary|^int|bigint|decimal' AND part.extra NOT LIKE '%auto_increment%' THEN
        SET v_text_sql = CONCAT_WS(', ', v_text_sql, CONCAT('CONVERT(', v_column_sql, ' USING latin1)'));
      END IF;
    END IF;
  END FOR;

  -- A key identifies a person if it contains the number of the row's person, or any delimited CPR number.
  IF v_text_sql IS NOT NULL THEN
    SET v_text_sql = CONCAT('CONVERT(CONCAT_WS("/", ', v_text_sql, ') USING utf8mb4) COLLATE utf8mb4_bin'),
      v_person_sql = CONCAT('REPLACE(NULLIF(REGEXP_SUBSTR(', v_text_sql,
        ', "(?<![[:alnum:]])[0-3][0-9][01][0-9]{3}-?[0-9]{4}(?![[:alnum:]])"), ""), "-", "")'),
      v_person_sql = IFNULL(CONCAT('IF(LENGTH(', in_identity_sql, ') IN (9, 10) AND LOCATE(RIGHT(', in_identity_sql,
        ', 9), UPPER(REGEXP_REPLACE(', v_text_sql, ', "[^[:alnum:]]+", ""))), LPAD(', in_identity_sql, ', 10, "0"), ',
        v_person_sql, ')'), v_person_sql);
  END IF;

  CALL _quote_name(NULL, in_index, v_index_sql);
  SET v_key_sql = CONCAT('CONCAT(', v_key_sql, ')'),
    v_person_sql = IFNULL(v_person_sql, 'NULL'),
    out_descriptor = JSON_OBJECT('placeholder', v_placeholder_sql, 'hint', CONCAT(' FORCE INDEX (', v_index_sql, ')'),
      'order', v_order_sql, 'columns', v_columns_sql, 'key_bytes', v_key_bytes, 'name', in_index,
      'parts', JSON_EXTRACT(v_parts, '$'), 'key', v_key_sql,
      'position', CONCAT('CONCAT_WS("|", ', v_key_sql, ', ', v_person_sql, ')'),
      'display',
        CONCAT('IF(', v_person_sql, ' IS NULL, LEFT(CONCAT_WS(", ", ', v_display_sql, '), 100), "**********")'));
END;
