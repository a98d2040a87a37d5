-- Private. Has a row while Galera blocks all writes. A write would hang then, so this wait reason is never stored.
CREATE OR REPLACE VIEW _flow_control AS
SELECT 'Galera flow control is active' AS reason
FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_FLOW_CONTROL_ACTIVE' AND VARIABLE_VALUE = 'true';
