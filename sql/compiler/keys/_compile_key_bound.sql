CREATE OR REPLACE PROCEDURE _compile_key_bound(in_parts TEXT, in_key TEXT, in_is_lower BOOL, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the condition for rows after in_key if in_is_lower, and else for rows up to and including
    it, in a form that uses the index.'
BEGIN
  DECLARE v_part, v_column_sql, v_literal, v_strict_sql LONGTEXT;
  DECLARE v_is_greater BOOL;
  DECLARE v_max_ordinal INT;

  SET in_key = SUBSTRING_INDEX(in_key, '|', 1);
  -- From the last column to the first: a > 1 OR a = 1 AND (b > 2 OR ...).
  FOR i IN REVERSE 0 .. LENGTH(in_key) - LENGTH(REPLACE(in_key, ',', '')) DO
    SET v_part = JSON_QUERY(in_parts, CONCAT('$[', i, ']')),
      v_column_sql = JSON_VALUE(v_part, '$.sql'),
      v_max_ordinal = JSON_VALUE(v_part, '$.max_ordinal'),
      v_is_greater = in_is_lower XOR JSON_VALUE(v_part, '$.is_descending'),
      v_literal = SUBSTRING_INDEX(SUBSTRING_INDEX(in_key, ',', i + 1), ',', -1);

    IF v_literal = 'NULL' THEN
      SET v_strict_sql = IF(v_is_greater, CONCAT(v_column_sql, ' IS NOT NULL'), 'FALSE');
    ELSE
      IF v_max_ordinal IS NULL THEN
        SET v_strict_sql = CONCAT(v_column_sql, IF(v_is_greater, ' > ', ' < '), v_literal);
      ELSE
        -- The optimizer finds ranges of an ENUM or a SET only by equality.
        SET v_strict_sql = NULL;
        FOR n IN IF(v_is_greater, v_literal + 1, 0) .. IF(v_is_greater, v_max_ordinal, v_literal - 1) DO
          SET v_strict_sql = CONCAT_WS(',', v_strict_sql, n);
        END FOR;
        SET v_strict_sql = IFNULL(CONCAT(v_column_sql, ' IN (', v_strict_sql, ')'), 'FALSE');
      END IF;
      IF NOT v_is_greater AND JSON_VALUE(v_part, '$.is_nullable') THEN
        SET v_strict_sql = CONCAT(v_strict_sql, ' OR ', v_column_sql, ' IS NULL');
      END IF;
    END IF;

    SET out_sql = IF(out_sql IS NULL AND in_is_lower, CONCAT('(', v_strict_sql, ')'),
      CONCAT('(', v_strict_sql, ' OR ', v_column_sql, ' <=> ', v_literal, IFNULL(CONCAT(' AND ', out_sql), ''), ')'));
  END FOR;
END;
