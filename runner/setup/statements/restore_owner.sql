  IF EXISTS (SELECT 1 FROM mysql.global_priv WHERE User = {{text .RenamedOwner}} AND Host = '%') THEN
    DROP USER IF EXISTS {{account .Owner}};
    RENAME USER {{account .RenamedOwner}} TO {{account .Owner}};
  END IF;
