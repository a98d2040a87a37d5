CREATE OR REPLACE PROCEDURE _compile_hold_condition(in_person_sql TEXT, in_identity_sql TEXT, OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the condition for a held row. It covers every format of the number, also those too ambiguous
    to erase by: without the leading zero, with letters before or after it, or in the digits of another script, which
    the collation equates with ours.'
BEGIN
  DECLARE v_is_irregular_sql TEXT DEFAULT CONCAT('BINARY ', in_person_sql, ' REGEXP "[^-0-9]"');
  DECLARE v_last_id, v_bloom_filter BIGINT UNSIGNED;

  SELECT MAX(id), BIT_OR(IF(BINARY bare REGEXP '[^0-9]', ~0, 1 << (CRC32(bare) & 63)))
  INTO v_last_id, v_bloom_filter FROM person_hold;
  SET out_sql = CASE
    WHEN in_identity_sql IS NULL THEN 'FALSE'
    -- While there is no hold, this stricter condition avoids a lookup per row.
    WHEN v_last_id IS NULL THEN 'EXISTS (SELECT 1 FROM person_hold)'
    -- The lookup is skipped for plain digits that the Bloom filter rules out, unless a hold was added since.
    ELSE CONCAT('IF(NOT (', v_is_irregular_sql, ') AND (SELECT MAX(id) FROM person_hold) = ', v_last_id,
        ' AND (', v_bloom_filter, ' >> (CRC32(TRIM(LEADING "0" FROM REPLACE(', in_person_sql, ', "-", ""))) & 63))',
        ' & 1 = 0, FALSE,',
      ' IFNULL(IF(', v_is_irregular_sql, ',',
        ' REGEXP_REPLACE(', in_identity_sql, ', "^[[:alpha:]0０٠۰०]+|[[:alpha:]]+$", ""),',
        ' TRIM(LEADING "0" FROM ', in_identity_sql, ')), "") COLLATE utf8mb4_unicode_ci',
      ' IN (SELECT bare FROM person_hold))')
  END;
END;
