CREATE OR REPLACE PROCEDURE op_list(in_which TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Lists operations, top first: NULL for the failed and the locked, or ''failed'', ''locked'' or ''full''.
    Example: CALL op_list(''full'');'
BEGIN
  IF in_which NOT IN ('failed', 'locked', 'full') THEN
    CALL _raise_refusal('list what? Give NULL, ''failed'', ''locked'' or ''full''');
  END IF;
  SELECT * FROM stack
  WHERE in_which = 'full' OR attempts > 0 AND IFNULL(in_which, 'failed') = 'failed'
    OR state = 'locked' AND IFNULL(in_which, 'locked') = 'locked'
  ORDER BY job, attempts > 0, id DESC;
END;
