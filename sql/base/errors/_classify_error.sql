CREATE OR REPLACE PROCEDURE _classify_error(INOUT io_errno INT, INOUT io_class VARCHAR(16))
  SQL SECURITY INVOKER
  COMMENT 'Private. The list of error classes. Sets io_class from io_errno if io_class is NULL, and else io_errno from
    io_class.'
BEGIN
  -- We raise the first number of each class. An unlisted error has the class "operation".
  DECLARE c_classes TEXT DEFAULT '{
    "failed": ["50001"],
    "refused": ["50002"],
    "read_only": ["50003", "1290", "1792", "1836"],
    "table": ["50004", "1044", "1049", "1054", "1142", "1143", "1146", "1227"],
    "changed": ["50005", "1176"],
    "too_large": ["50006", "1180", "1197", "1206", "1969"],
    "flow_control": ["50007"],
    "other_node": ["50008"],
    "brake": ["50009"],
    "overage": ["50010"],
    "conflict": ["1213", "1020", "1028"],
    "lock": ["1205", "1412"],
    "referenced": ["1451"],
    "no_partition": ["1735", "1747"],
    "server": ["1317", "1021", "1037", "1041", "1047", "1053", "1114", "1305", "1927"]
  }';

  IF io_class IS NULL THEN
    SET io_class = IFNULL(REGEXP_SUBSTR(JSON_SEARCH(c_classes, 'one', CONCAT(io_errno)), '[a-z_]+'), 'operation');
  ELSE
    SET io_errno = JSON_VALUE(c_classes, CONCAT('$.', io_class, '[0]'));
  END IF;
END;
