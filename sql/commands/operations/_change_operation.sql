CREATE OR REPLACE PROCEDURE _change_operation(in_action VARCHAR(32), in_id BIGINT UNSIGNED, in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Applies in_action, which is op_force, op_unlock or op_delete, to the operation in_id under the
    configuration lock, and audits it.'
BEGIN
  DECLARE v_context ROW TYPE OF _context;
  DECLARE v_subject TEXT;

  CALL _begin_config_change();
  CALL _load_operation(in_id, v_context, v_subject);
  CASE in_action
    WHEN 'op_force' THEN CALL _retry_operation(in_id, FALSE);
    WHEN 'op_unlock' THEN CALL _end_lease(in_id);
    WHEN 'op_delete' THEN CALL _drop_operation(v_context, in_id, NULL);
  END CASE;
  CALL _write_audit(in_action, v_context.policy_id, CONCAT('operation ', in_id, ' (', v_subject, ')'), in_reason);
  CALL _advance_pass(v_context);
  CALL _raise_config_version(v_context.policy_id);
  CALL _commit_config_change();
END;
