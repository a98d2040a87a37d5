CREATE OR REPLACE PROCEDURE pause_job(in_job TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Stops a job until resume_job. No chunk of it commits after this returns.
    Example: CALL pause_job(''deceased'', ''PersonInformation is being migrated'');'
BEGIN
  CALL _require_job(in_job);
  CALL _require_reason(in_reason);
  CALL _begin_config_change();
  CALL _set_pause(in_job, in_reason);
  CALL _commit_config_change();
END;
