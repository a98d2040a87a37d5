CREATE OR REPLACE PROCEDURE _compile_referrers(INOUT io_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds to io_table the registered tables that reference it through a restricting key, and the
    condition for a referenced row.'
BEGIN
  DECLARE v_table_sql, v_on_sql, v_columns_sql TEXT;

  FOR k IN (
    SELECT k.id, k.child_schema, k.child_table, MIN(p.id) AS referrer_id FROM _foreign_key k JOIN _policy p
      ON k.child_schema = IF(@@lower_case_table_names, LOWER(p.schema_name), p.schema_name)
      AND k.child_table = IF(@@lower_case_table_names, LOWER(p.table_name), p.table_name)
    WHERE k.parent_schema = io_table.schema_name AND k.parent_table = io_table.table_name
      AND NOT (k.cascades OR k.sets_null)
    GROUP BY k.id, k.child_schema, k.child_table ORDER BY k.id
  ) DO
    CALL _quote_name(k.child_schema, k.child_table, v_table_sql);
    CALL _compile_key_condition(k.id, '`the referrer`', io_table.table_sql, v_on_sql, v_columns_sql);
    SET io_table.referrer_ids = JSON_ARRAY_APPEND(IFNULL(io_table.referrer_ids, '[]'), '$', k.referrer_id + 0),
      io_table.referenced_sql = CONCAT_WS(' OR ', io_table.referenced_sql,
        CONCAT('EXISTS (SELECT 1 FROM ', v_table_sql, ' AS `the referrer` WHERE ', v_on_sql, ')'));
  END FOR;
END;
