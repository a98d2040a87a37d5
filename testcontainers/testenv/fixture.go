package testenv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

// RunUntilDeathConfirmed runs single steps of the deceased job until a death is confirmed, and returns before the first
// delete.
func (s *Env) RunUntilDeathConfirmed() {
	for s.QueryInt("SELECT COUNT(*) FROM deceased_staging WHERE confirmed_at IS NOT NULL") == 0 {
		s.RunSteps("deceased", "{}", 1)
	}
}

// CreateLogTable creates, populates and enables {app}.LogEntry, and returns its rows. log.Days defaults to three years.
func (s *Env) CreateLogTable(log synthetic.Log) synthetic.Rows {
	s.T.Helper()
	log.Table = s.AppSchema + ".LogEntry"
	if log.Days == 0 {
		log.Days = 1095
	}
	log.Persons = max(log.Persons, 1)
	require.NoError(s.T, log.Create(s.DB))
	s.EnableTable("LogEntry")
	return s.ReadRows()
}

func (s *Env) EnableTable(table string) {
	s.T.Helper()
	s.Exec("CALL register_table('{app}', ?, 'tidspunkt', 'cprNrBorger'); CALL enable_table('{app}', ?)", table, table)
}

// InsertRows inserts rowCount rows for person into {app}.LogEntry, with an age of ageDays days and two hours.
func (s *Env) InsertRows(person string, rowCount, ageDays int) {
	s.T.Helper()
	s.Exec(fmt.Sprintf("INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt) SELECT ?, NOW() - INTERVAL ? DAY - INTERVAL 2 HOUR FROM seq_1_to_%d", rowCount), person, ageDays)
}

func (s *Env) SetPolicy(setting string, value any) {
	s.T.Helper()
	s.Exec("CALL set_policy('{app}', 'LogEntry', ?, ?, TRUE)", setting, value)
}

// SetDeceased replaces the register. days maps each deceased person's CPR number to the days since death.
func (s *Env) SetDeceased(days map[string]int) {
	dates := map[string]string{}
	for cpr, n := range days {
		dates[cpr] = fakeservice.DaysAgo(n)
	}
	s.SetRegister(func(cpr string) string { return dates[cpr] })
}

// AddDeceasedPrefixes extends the register: every CPR number with one of the prefixes died on 2020-01-01.
func (s *Env) AddDeceasedPrefixes(prefixes ...string) {
	others := s.Register
	s.SetRegister(func(cpr string) string {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(cpr, prefix) }) {
			return "2020-01-01"
		}
		return others(cpr)
	})
}

func (s *Env) SetRegister(register fakeservice.Register) {
	s.Register = register
	s.Service.SetRegister(register)
}

func (s *Env) DeceasedPredicate() func(synthetic.Row) bool {
	return synthetic.DeceasedPredicate(s.Register, 60)
}

var IsExpired = synthetic.ExpiredPredicate(730)

// BackdateState simulates elapsed time. It subtracts interval from each DATETIME column of the cleanup schema whose
// name ends in at, until or since. The application's tables are not modified.
func (s *Env) BackdateState(interval string) {
	s.T.Helper()
	updates := s.Query(`SELECT CONCAT('UPDATE ', TABLE_NAME, ' SET ', GROUP_CONCAT(COLUMN_NAME, ' = ', COLUMN_NAME, ' - INTERVAL {interval}'))
		FROM information_schema.COLUMNS
		WHERE TABLE_SCHEMA = DATABASE() AND DATA_TYPE = 'datetime' AND IS_GENERATED = 'NEVER' AND COLUMN_NAME RLIKE '(^|_)(at|until|since)$'
			AND TABLE_NAME IN (SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_TYPE = 'BASE TABLE')
		GROUP BY TABLE_NAME`)
	require.NotEmpty(s.T, updates)
	for update := range strings.Lines(updates) {
		s.Exec(strings.ReplaceAll(update, "{interval}", interval))
	}
}
