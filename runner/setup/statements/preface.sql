/*!999999 \d ;# */
-- Installs or upgrades minlog2-cleanup in the schema {{.Schema}}. It enables nothing. Run it once, with the plain client:
--
--   mariadb < this-file
--
-- It names the owner as the definer of each routine and view, which requires the privilege SET USER.
-- If it is interrupted, print it again: it starts from the version that the schema had when it was printed.
