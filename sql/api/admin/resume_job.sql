CREATE OR REPLACE PROCEDURE resume_job(in_job TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Lets a paused job continue from where it stopped.
    Example: CALL resume_job(''deceased'');'
BEGIN
  CALL _begin_config_change();
  CALL _set_pause(in_job, NULL);
  CALL _commit_config_change();
END;
