-- An account with the role {{.Role}}. One that exists keeps its password.
CREATE USER IF NOT EXISTS {{account .User}} IDENTIFIED BY {{if .Plain}}{{text .Password}}{{else}}PASSWORD {{text .Hash}}{{end}};#

BEGIN NOT ATOMIC
  -- Only a role's creator can grant it. Where that is another DBA, the account gets the role's privileges directly.
  DECLARE EXIT HANDLER FOR 1045, 1698
    FOR g IN (
      SELECT CONCAT('SELECT ON `', Db, '`.`', Table_name, '`') AS privilege FROM mysql.tables_priv
      WHERE User = {{text .Role}} AND Host = '' AND Db = DATABASE() AND FIND_IN_SET('Select', Table_priv)
      UNION ALL
      SELECT CONCAT('EXECUTE ON PROCEDURE `', Db, '`.`', CONVERT(Routine_name USING utf8mb3) COLLATE utf8mb3_bin, '`') FROM mysql.procs_priv
      WHERE User = {{text .Role}} AND Host = '' AND Db = DATABASE() AND Routine_type = 'PROCEDURE' AND FIND_IN_SET('Execute', Proc_priv)
    ) DO
      BEGIN
        -- The grants on a dropped view remain in mysql.tables_priv.
        DECLARE EXIT HANDLER FOR 1146, 1305 BEGIN END;
        EXECUTE IMMEDIATE CONCAT('GRANT ', g.privilege, ' TO {{account .User}}');
      END;
    END FOR;

  IF NOT EXISTS (SELECT 1 FROM mysql.roles_mapping WHERE User = {{text .User}} AND Host = '%' AND Role = {{text .Role}}) THEN
    GRANT {{name .Role}} TO {{account .User}};
  END IF;
  IF EXISTS (SELECT 1 FROM mysql.global_priv WHERE User = {{text .User}} AND Host = '%' AND IFNULL(JSON_VALUE(Priv, '$.default_role'), '') = '') THEN
    SET DEFAULT ROLE {{name .Role}} FOR {{account .User}};
  END IF;
END;#
