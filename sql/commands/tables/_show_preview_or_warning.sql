CREATE OR REPLACE PROCEDURE _show_preview_or_warning(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Calls _show_preview after a committed change, which stands even if the table cannot be read.'
BEGIN
  DECLARE v_error ROW TYPE OF _error;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _get_last_error(v_error);
    SELECT CONCAT('the change is stored, but the table cannot be read: ', v_error.cause) AS warning;
  END;

  CALL _show_preview(in_policy_id);
END;
