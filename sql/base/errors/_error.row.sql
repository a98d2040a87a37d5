-- A caught error. message is masked, and cause is message preceded by the server's error number.
ROW(errno INT, class VARCHAR(16), message TEXT, cause TEXT)
