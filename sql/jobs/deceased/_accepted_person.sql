-- Private. The dead persons of accepted windows who do not belong to an operation yet.
CREATE OR REPLACE VIEW _accepted_person AS
SELECT r.table_job_id, s.cpr, r.has_irregular_format
FROM birthday_range r JOIN deceased_staging s ON s.range_id = r.operation_id WHERE r.state = 'accepted';
