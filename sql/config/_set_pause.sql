CREATE OR REPLACE PROCEDURE _set_pause(in_job TEXT, in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pauses in_job, or resumes it if in_reason is NULL, and audits that.'
BEGIN
  CALL _require_job(in_job);
  CALL _mask_identifiers(in_reason);
  FOR attempt IN 1 .. 2 DO
    UPDATE job SET pause = CONCAT('paused by ', USER(), ' at ', UTC_TIMESTAMP(), ' UTC: ', LEFT(in_reason, 512))
    WHERE name = in_job;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  CALL _write_audit(IF(in_reason IS NULL, 'resume_job', 'pause_job'), NULL, in_job, in_reason);
END;
