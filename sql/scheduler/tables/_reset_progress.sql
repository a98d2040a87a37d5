CREATE OR REPLACE PROCEDURE _reset_progress(in_policy_id INT UNSIGNED, in_job VARCHAR(16))
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the passes, operations, staged persons and summaries of in_job on a table, or of all jobs
    for NULL, within a configuration change. Brakes and their baselines are kept.'
BEGIN
  CALL _raise_config_version(in_policy_id);
  FOR t IN (SELECT id FROM table_job WHERE policy_id = in_policy_id AND job = IFNULL(in_job, job)) DO
    CALL _clear_table_job(t.id);
    CALL _commit_partial_change();
  END FOR;
END;
