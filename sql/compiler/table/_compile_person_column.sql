CREATE OR REPLACE PROCEDURE _compile_person_column(in_column VARCHAR(64), INOUT io_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the person column in_column, if any, to io_table. A row''s person is the letters and digits of
    that column, without separators.'
BEGIN
  DECLARE v_column ROW TYPE OF _column;
  DECLARE v_sql TEXT;

  IF in_column IS NOT NULL THEN
    CALL _find_column(io_table.schema_name, io_table.table_name, in_column, v_column);
    IF v_column.type NOT IN ('char', 'varchar', 'varbinary') OR v_column.length < 10 THEN
      CALL _raise_refusal(CONCAT('the person column ', v_column.name, ' of ', io_table.schema_name, '.',
        io_table.table_name, ' is ', v_column.full_type, ', which cannot hold a CPR number as it is:',
        ' name a CHAR, VARCHAR or VARBINARY column of 10 characters or more'));
    END IF;
    CALL _quote_name(NULL, v_column.name, v_sql);
    -- A UTF-8 dash or space that was stored as Latin-1 has become two or three characters, some of them letters.
    -- Values of digits and hyphens skip REGEXP_REPLACE, which takes three times as long.
    SET io_table.person_sql = v_sql, io_table.status_columns = JSON_ARRAY_APPEND(io_table.status_columns, '$', v_sql),
      io_table.identity_sql = CONCAT('IF(BINARY ', v_sql, ' REGEXP "[^-0-9]", UPPER(', IF(v_column.type = 'varbinary',
        CONCAT('CONVERT(REGEXP_REPLACE(', v_sql, ', "[^0-9A-Za-z]+", "") USING utf8mb4)'),
        CONCAT('REGEXP_REPLACE(CONVERT(', v_sql, ' USING utf8mb4) COLLATE utf8mb4_bin,',
          ' "[^[:alnum:]]+|Â[^[:ascii:]]|[âï][^[:ascii:]]{2}", "")')),
        '), REPLACE(CONVERT(', v_sql, ' USING utf8mb4), "-", "") COLLATE utf8mb4_bin) COLLATE utf8mb4_bin');
    CALL _add_snapshot_element(io_table.snapshot, 'person_column', '', '',
      CONCAT_WS(' ', v_column.name, v_column.full_type, v_column.collation, v_column.generated_as));
  END IF;
END;
