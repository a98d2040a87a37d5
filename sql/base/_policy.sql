-- Private. The policies of the registered tables.
CREATE OR REPLACE VIEW _policy AS
SELECT * FROM table_policy WHERE state = 'registered';
