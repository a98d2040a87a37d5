CREATE OR REPLACE PROCEDURE op_stat()
  SQL SECURITY DEFINER
  COMMENT 'Counts the operations of each job: all, locked, failed (with the dead letters), and dead.
    Example: CALL op_stat();'
BEGIN
  SELECT j.name AS job, COUNT(o.id) AS total, COUNT(IF(o.state = 'locked', 1, NULL)) AS locked,
    COUNT(IF(o.attempts > 0, 1, NULL)) AS failed, COUNT(IF(o.is_dead, 1, NULL)) AS dead
  FROM job j LEFT JOIN _operation o ON o.job = j.name GROUP BY j.name;
END;
