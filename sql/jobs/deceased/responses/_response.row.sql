-- The result of a request to PersonInformation.
--   dead_cprs         a JSON array; NULL if the service rejected the request
--   answered_count    how many of the persons, from the first, got an answer; NULL for all
--   too_early_count   how many of the dead the service also reports as dead before the civil register began
ROW(dead_cprs LONGTEXT, answered_count INT, too_early_count INT, rejection TEXT)
