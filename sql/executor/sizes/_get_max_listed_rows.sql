CREATE OR REPLACE PROCEDURE _get_max_listed_rows(in_key_index TEXT, OUT out_row_count INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns how many keys of in_key_index one statement can list.'
BEGIN
  -- With many more values in a list, the optimizer stops using the key.
  DECLARE c_max_values INT DEFAULT 4000;

  SET out_row_count = GREATEST(1, LEAST(c_max_values DIV JSON_LENGTH(in_key_index, '$.parts'),
    @@max_allowed_packet DIV 3 DIV JSON_VALUE(in_key_index, '$.key_bytes')));
END;
