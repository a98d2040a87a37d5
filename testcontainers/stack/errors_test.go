package stack_test

import (
	"fmt"
	"testing"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// The server can report several errors for one fault. These are the sequences that it has been seen to give.
func TestAFaultWithSeveralErrorsIsClassifiedByItsCause(t *testing.T) {
	s := testenv.New(t)
	for _, c := range []struct {
		fault, firstState string
		first, last       int
		expected          string
	}{
		{"another Galera node aborts a commit", "70100", 1317, 1213, "1213 conflict"},
		{"a kill meets the parser", "70100", 1317, 1064, "1317 server"},
		{"a timeout meets the parser", "70100", 1969, 1064, "1969 too_large"},
		{"a partition is gone", "HY000", 1735, 1030, "1735 no_partition"},
		{"a timeout stops a sort", "70100", 1969, 1028, "1969 too_large"},
	} {
		s.Exec(fmt.Sprintf(`CREATE OR REPLACE PROCEDURE fail_twice() BEGIN
			DECLARE v_error ROW(errno INT, class VARCHAR(16), message TEXT, cause TEXT);
			DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _get_last_error(v_error); SELECT ?, CONCAT(v_error.errno, ' ', v_error.class); END;
			BEGIN
				DECLARE EXIT HANDLER FOR SQLEXCEPTION RESIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = %d;
				SIGNAL SQLSTATE '%s' SET MYSQL_ERRNO = %d;
			END;
		END`, c.last, c.firstState, c.first), c.fault)
		s.RequireResult("CALL fail_twice()", c.fault+"|"+c.expected)
	}
}
