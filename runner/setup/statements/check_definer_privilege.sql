-- Stops here, before any migration has begun, if this account may not name the owner as a definer.
CREATE OR REPLACE DEFINER = {{account .Owner}} PROCEDURE _setup_probe() DO 0;#
DROP PROCEDURE _setup_probe;#
