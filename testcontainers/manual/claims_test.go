package manual_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/manual"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestOnlyATrueClaimPasses(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	const rows, none = "SELECT 1 AS a, 'x < y' AS b UNION SELECT 2, NULL;\n", "SELECT 1 FROM DUAL WHERE FALSE;\n"
	for example, holds := range map[string]bool{
		rows + "-- Result: a = 1; b = x < y\n-- Result: b = NULL":        true,
		rows + "   -- Result: b = x ...\n" + none + "-- Result: no rows": true,
		rows + "-- Result: a = 3":                                        false,
		rows + "-- Result: a = 2; b = x < y":                             false,
		rows + "-- Result: b = x":                                        false,
		rows + "-- Result: c = 1":                                        false,
		rows + "-- Result: no rows":                                      false,
		rows + "-- Result:":                                              false,
		rows + none + "-- Result: a = 1":                                 false,
		"DO 1;\n-- Result: no rows":                                      false,
		"SELECT nothing;":                                                false,
		"SELECT nothing;\n-- Error: Unknown column ...":                  true,
		"SELECT nothing;\n-- Error: SELECT nothing":                      false,
		rows + "-- Error: Unknown column":                                false,
		"SELECT nothing;\n-- Error: Unknown\n-- Result: no rows":         false,
	} {
		err := manual.Check(s, example)
		require.Equal(t, holds, err == nil, "%s\n%v", example, err)
	}
}
