CREATE OR REPLACE PROCEDURE _add_finding(INOUT io_findings LONGTEXT, in_level VARCHAR(8), in_topic VARCHAR(16),
  in_finding TEXT, in_remedy TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Appends a finding to the JSON array io_findings. in_level is ok, note or error.'
BEGIN
  SET io_findings = JSON_ARRAY_APPEND(io_findings, '$', JSON_ARRAY(in_level, in_topic, in_finding, in_remedy));
END;
