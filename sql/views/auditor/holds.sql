-- One row per hold. The label stands for the person, whose number is never shown.
CREATE OR REPLACE VIEW holds AS
SELECT id, label, reason, held_by, CAST(held_at AS DATETIME) AS held_at FROM person_hold ORDER BY id;
