/*!999999 \d ;# */
SET NAMES utf8mb4;#
SET SESSION sql_mode = 'STRICT_ALL_TABLES', autocommit = 1, sql_select_limit = DEFAULT;#
CREATE DATABASE IF NOT EXISTS {{name .Schema}};#
USE {{name .Schema}};#

-- Repairs an earlier setup during which the server stopped.
BEGIN NOT ATOMIC
{{template "restore_owner.sql" .}}
  -- The password is random and never shown, so the account stays unusable even if it is unlocked.
  EXECUTE IMMEDIATE CONCAT('CREATE USER IF NOT EXISTS {{account .Owner}} IDENTIFIED BY ',
    QUOTE(CONCAT('aZ9-bY8_', HEX(RANDOM_BYTES(16)))), ' ACCOUNT LOCK');
END;#
