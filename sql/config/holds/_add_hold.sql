CREATE OR REPLACE PROCEDURE _add_hold(in_cpr CHAR(10), in_label TEXT, in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds a hold on in_cpr, and audits it.'
BEGIN
  DECLARE v_masked_reason TEXT DEFAULT TRIM(in_reason);

  CALL _mask_identifiers(v_masked_reason);
  INSERT INTO person_hold (cpr, label, reason, held_by, held_at)
  VALUES (in_cpr, in_label, LEFT(v_masked_reason, 512), USER(), UTC_TIMESTAMP(6));
  CALL _raise_config_version(0);
  CALL _write_audit('hold_person', NULL, in_label, in_reason);
END;
