-- The columns of _time_unit that are needed to read and write times.
ROW(per_second INT, literal_format TEXT, valid_sql TEXT, datetime_sql TEXT, seconds_sql TEXT, is_interleaved BOOL)
