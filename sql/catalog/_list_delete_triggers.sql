CREATE OR REPLACE PROCEDURE _list_delete_triggers(
  in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci, OUT out_names TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the DELETE triggers of a table as a JSON array, or NULL if it has none.'
BEGIN
  SELECT JSON_ARRAYAGG(CONVERT(TRIGGER_NAME USING utf8mb4)) INTO out_names FROM information_schema.TRIGGERS
  WHERE EVENT_OBJECT_SCHEMA = in_schema AND EVENT_OBJECT_TABLE = in_table AND EVENT_MANIPULATION LIKE '%DELETE%';
END;
