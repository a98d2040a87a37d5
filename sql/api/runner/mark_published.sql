CREATE OR REPLACE PROCEDURE mark_published(in_ids LONGTEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Records that the broker has confirmed these receipts.
    Example: CALL mark_published(''[1, 2]'');'
BEGIN
  CALL _mark_published(in_ids);
END;
