//go:build faults

package install_test

import (
	"iter"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

var (
	// anyStatementEnd also matches within a compound statement, so it suits only files that create no routine.
	anyStatementEnd      = regexp.MustCompile(`;#?\n`)
	topLevelStatementEnd = regexp.MustCompile(`;#\n`)
	// A statement cannot be inserted among declarations.
	declaration = regexp.MustCompile(`^\s*(--.*\s*)*DECLARE\b`)
)

// listKilledScripts yields a variant of the migration at path for every stride-th match of statementEnd, from the one
// that records the version. The variant kills its own connection there.
func listKilledScripts(t testenv.Tester, path string, statementEnd *regexp.Regexp, stride int) iter.Seq[string] {
	source := readFile(t, path)
	start, end := strings.Index(source, "UPDATE schema_migrations"), strings.LastIndex(source, "UPDATE schema_migrations")
	return func(yield func(string) bool) {
		for index, match := range statementEnd.FindAllStringIndex(source, -1) {
			offset := match[1]
			if offset < start || offset > end || index%stride != 0 || declaration.MatchString(source[offset:]) {
				continue
			}
			if !yield(source[:offset] + "KILL CONNECTION CONNECTION_ID()" + source[match[0]:offset] + source[offset:]) {
				return
			}
		}
	}
}

// runKilledScript executes script as the owner. It returns false if the kill is in a branch that was not taken.
func runKilledScript(s *testenv.Env, script string) (wasKilled bool) {
	s.T.Helper()
	client := s.Server.Client("--user="+s.AccountName("owner"), "--password="+testenv.Password,
		"--skip-reconnect", s.Schema)
	client.Stdin = strings.NewReader(script)
	err := runProgram(client)
	if err != nil {
		require.Regexp(s.T, `ERROR (1927|2013|1317) `, err.Error())
		testenv.WaitUntil(s.T, "the killed connection to end", func() bool {
			return s.QueryInt("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = ?", s.AccountName("owner")) == 0
		})
	}
	return err != nil
}
